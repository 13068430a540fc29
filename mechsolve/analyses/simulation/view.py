"""The one view of a simulation, and of its key. Each route fills it, and adds its own remarks."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechsolve.analyses.simulation.readings import EnergyBalance, Range
from mechsolve.document.figures import Figure
from mechsolve.document.pages import View
from mechsolve.document.plots import Plot
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference


@dataclass(frozen=True)
class Integration:
    tolerance: Step
    equations: Sequence[Reference] = ()  # those that are integrated, if they are on the page
    start: Phrase | None = None  # where the statement does not give the state
    loops: int = 0


@dataclass(frozen=True)
class Illustration:
    picture: Plot | Figure
    caption: Phrase | None = None  # or else the plot's own


@dataclass(frozen=True)
class Simulation(View):
    template = "sections/simulation"

    heading: Phrase
    duration: Step
    integration: Integration | None  # None where the motion is wholly prescribed
    method: Phrase | None = None  # a sentence more on how the motion is found
    ranges: Sequence[Range] = ()
    final: Sequence[Step] = ()
    remarks: Sequence[Phrase | View] = ()
    energy: EnergyBalance | None = None
    history: Illustration | None = None
    strobe: Plot | None = None  # it has a caption
    others: Sequence[Illustration] = ()
    ending: View | None = None  # it fills the page, where the plots must wait for the next
    answers: "SimulationKey | None" = None


@dataclass(frozen=True)
class SimulationKey(View):
    template = "sections/simulation-key"

    duration: Step
    final: Sequence[Step]
    remarks: Sequence[Phrase | View] = ()


def heading(released: bool) -> Phrase:
    return Phrase("simulation.heading", released=released)
