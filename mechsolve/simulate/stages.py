"""A motion is a sequence of stages. In each the mechanism is the same, and has one formulation."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from mechsolve.model.contacts import OneSided

if TYPE_CHECKING:
    from mechsolve.derive.events.record import Record
    from mechsolve.model.events import Event
    from mechsolve.model.questions import Simulation
    from mechsolve.simulate.endings import Ending
    from mechsolve.simulate.formulation import Guard, Start
    from mechsolve.simulate.trajectory import Trajectory


@dataclass(frozen=True)
class Transition:
    """How a stage came about."""

    before: Any  # the last instant of the stage before it
    let_go: tuple[OneSided, ...] = ()
    taken_up: tuple[OneSided, ...] = ()  # which hold again, with no impact
    is_sudden: bool = False  # whether a force jumped past zero, and did not fall through it
    event: Record | None = None  # of an event of the file, or of a landing
    landed: OneSided | None = None  # the contact that has closed with an impact
    energy: float = 0.0  # the kinetic energy that it has added


@dataclass(eq=False)
class Stage:
    """This one never ends. A subclass says what ends it, and what follows."""

    dynamics: Any  # a Formulation, whose `start` is the state at `time`
    time: float = 0.0
    transition: Transition | None = None
    freed: dict[OneSided, float] = field(default_factory=dict)  # with the time of letting go
    datum: float = 0.0  # added to its U, which may leave out other constants than the first's

    @property
    def record(self) -> Record | None:
        """Of the event or the landing that began it."""
        return self.transition.event if self.transition else None

    @property
    def event(self) -> Event | None:
        return self.record.event if self.record else None

    def first_instant(self) -> Any:
        mode, state = self.dynamics.settle(self.time, self.dynamics.start())
        return self.dynamics.solve(self.time, state, mode)

    def guards(self, start: Start, settings: Simulation) -> list[Guard]:
        """They stop the integration where `following` has something to say."""
        return []

    def following(self, time: float, start: Start, settings: Simulation) -> Stage | Ending | None:
        """Asked as each segment begins. None if this stage goes on."""
        return None

    @property
    def awaits_event(self) -> bool:
        return False

    def at_once(self) -> Stage | None:
        """The stage that follows, if the next event needs no waiting for."""
        return None

    def interrupted(self, part: Trajectory) -> Stage | None:
        """The stage that follows, if the next event comes in this part of a motion."""
        return None
