"""What several of an arm's views hold: facts about the arm, tables by link, and final answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Vector
from mechsolve.analyses import matrices
from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.arms.page import SMALL, ArmPage
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Meaning, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.verify.arms.facts import Fact
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.steps import Domain

MOST_FIGURES = 8  # to tell the ends of a narrow range apart


@dataclass(frozen=True)
class Outline:
    """What the wording depends on."""

    convention: str | None
    revolute: list[bool]  # for each joint
    branches: bool
    coupled: bool
    has_state: bool
    gravity: bool
    rotors: bool
    viscous: bool
    coulomb: bool

    @classmethod
    def of(cls, page: ArmPage) -> "Outline":
        arm = page.arm
        return cls(
            convention=arm.convention,
            revolute=[link.revolute for link in arm.links],
            branches=page.branches,
            coupled=bool(arm.mimics),
            has_state=bool(arm.state),
            gravity=bool(arm.gravity),
            rotors=any(link.rotor for link in arm.links),
            viscous=any(link.viscous for link in arm.links),
            coulomb=any(link.coulomb for link in arm.links),
        )


@dataclass(frozen=True)
class Answer:
    """A paragraph of the answer key: words, and then any steps."""

    words: Phrase
    steps: Sequence[Step] = ()


@dataclass(frozen=True)
class AnswerKey(View):
    template = "arms/key"

    answers: list[Answer]


@dataclass(frozen=True)
class ArmView(View):
    arm: Outline
    answers: list[Answer]


class Keyed(Analysis[ArmSolution, ArmPage]):
    """A section whose view holds its own part of the key."""

    def key(self, page: ArmPage, work: Work[ArmSolution], view: ArmView) -> View | None:
        return AnswerKey(view.answers) if view.answers else None


def answer(words: Phrase | str, steps: Iterable[Step]) -> list[Answer]:
    """None, if there are no steps. A plain word names a macro of `words/en/arm_keys.j2`."""
    plain = [step.numbered(None) for step in steps]
    return [Answer(heading(words) if isinstance(words, str) else words, plain)] if plain else []


def heading(macro: str, **arguments: object) -> Phrase:
    return Phrase(f"arm_keys.{macro}", **arguments)


def both_answers(
    page: ArmPage, words: Phrase, formulae: Sequence[Step], numbers: Sequence[Step]
) -> list[Answer]:
    """A result in symbols, and then in numbers."""
    at_state = heading("at_state", what=None if formulae else words, given=bool(page.arm.state))
    return answer(words, formulae) + answer(at_state, numbers)


def in_a_row(entries: Iterable[Math]) -> Math:
    """A vector for running text."""
    return m.Fence(m.Listed(tuple(entries)))


def effort_names(page: ArmPage, means: Meaning) -> list[Name]:
    """The independent joints' efforts, standing for the entries of a column."""
    column, arm = Name("tau", means=means), page.arm
    return [
        page.name(arm.efforts[joint]).meaning(matrices.part_of(column, place))
        for place, joint in enumerate(arm.independent)
    ]


def torque_values(page: ArmPage, efforts: Sequence[Name], values: Sequence[float]) -> list[Step]:
    """The independent joints' efforts at the file's state."""
    dimensions = (dim.ENERGY / own for own in page.arm.freedoms.values())
    rows = zip(efforts, values, dimensions, strict=True)
    return [page.step(name, page.value(value, own), on=page.now) for name, value, own in rows]


def holding_range(page: ArmPage, known: Fact, middle: Name, grip: Name, on: Domain) -> Step:
    """The efforts that hold a joint that stands still in dry friction."""
    low, high = (page.value(value, known.dimensions[0]) for value in known.numbers)
    unit, figures = page.unit(known.dimensions[0]), numbers.FIGURES
    while low == high and figures < MOST_FIGURES:
        figures += 1
        low, high = (numbers.quantity(value, unit, figures) for value in known.numbers)
    page.step(m.column([low, high]), m.column([middle - grip, middle + grip]), on=on)
    return page.step(low, middle, high, relations="≤≤", on=on)


@dataclass(frozen=True)
class Column:
    """Of a table, with a value for each link."""

    name: Name
    unit: Unit
    values: Sequence[float]
    meanings: Sequence[Meaning]


@dataclass(frozen=True)
class LinkTable:
    names: list[Name]
    units: list[Unit]
    rows: list[list[Step]]

    @classmethod
    def of(cls, page: ArmPage, columns: Sequence[Column]) -> "LinkTable":
        largest = max(abs(value) / own.unit.in_si for own in columns for value in own.values)
        cells = [
            [
                page.alone(
                    matrices.in_unit(value, own.unit, largest * own.unit.in_si),
                    means,
                    page.now,
                    SMALL,
                )
                for value, means in zip(own.values, own.meanings, strict=True)
            ]
            for own in columns
        ]
        rows = [list(row) for row in zip(*cells, strict=True)]
        return cls([own.name for own in columns], [own.unit for own in columns], rows)


def given_vector(page: ArmPage, vector: Vector, dimension: Dimension) -> Math:
    """As the file gives it. If it is all numbers, their unit follows the bracket."""
    if any(part.symbols for part in vector):
        return in_a_row(page.stated(part, dimension) for part in vector)
    unit = page.unit(dimension)
    entries = (numbers.given(evaluate(part, {}) / unit.in_si) for part in vector)
    return m.InUnits(in_a_row(entries), 0, unit.text, unit.in_si)
