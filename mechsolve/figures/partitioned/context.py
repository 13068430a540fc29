"""What the figures of a mechanism that is solved in numbers share."""

from functools import cached_property
from typing import Any

from mechsolve.algebra.sums import Sum
from mechsolve.document.metrics import width
from mechsolve.figures.labels import Labels, MechanismPage
from mechsolve.figures.partitioned.pose import posed
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Contact, Track
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.partitioned.solution import NumericSolution

LONGEST_LABEL = 40.0  # points


class NumericContext:
    def __init__(self, solution: NumericSolution, page: MechanismPage) -> None:
        self.solution, self.mechanism, self.page = solution, solution.mechanism, page
        self.start = solution.engine.start
        self.labels = Labels(page, self.start.values)

    @cached_property
    def drawn(self) -> Snapshot:
        """The pose of the schematic: the start, unless [figure] gives another."""
        return posed(self.solution.engine)

    @cached_property
    def units(self) -> list[list[str]]:
        """The bodies, by the nearest of their ancestors that carries a track."""
        mechanism, carriers = self.mechanism, set()
        for track in (force for force in mechanism.forces if isinstance(force, Track)):
            lines = [[*mechanism.lineage(wheel), GROUND][1:] for wheel in track.wheels]
            carriers.add(next(body for body in lines[0] if all(body in line for line in lines)))
        units: dict[str, list[str]] = {}
        for name in mechanism.bodies:
            carrier = next((body for body in mechanism.lineage(name) if body in carriers), GROUND)
            units.setdefault(carrier, []).append(name)
        return list(units.values()) if len(carriers) > 1 else [list(mechanism.bodies)]

    @property
    def on_terrain(self) -> bool:
        """Whether the schematic ends with the whole vehicle on its terrain."""
        rolls = any(isinstance(force, Contact) for force in self.mechanism.forces)
        return rolls and (bool(self.solution.run) or len(self.units) > 1)

    def constant(self, element: Any) -> Sum | None:
        """What the schematic writes beside a spring, a damper, a link or a track."""
        keys = ("tension",) if element.kind == "track" else ("stiffness", "damping", "length")
        value = next(filter(None, (getattr(element, key, None) for key in keys)), None)
        return value if value and width(self.labels.formula(value)) < LONGEST_LABEL else None

    @property
    def labelled(self) -> list[Sum]:
        """What the schematic may print, and so the statement must give."""
        elements = (*self.mechanism.forces, *self.mechanism.constraints)
        return list(filter(None, (self.mechanism.gravity, *map(self.constant, elements))))
