"""Names for the Cartesian coordinates and the constraint equations, which avoid the author's."""

from collections.abc import Mapping
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.words import Reference
from mechsolve.simulate.partitioned.snapshot import Snapshot


@dataclass(frozen=True)
class Owner:
    """The element that a constraint equation stands for."""

    kind: str
    bodies: list[int]  # by number: the one whose joint it is, or the two that it joins
    coordinate: Name | None = None  # of a drive


@dataclass(frozen=True)
class Method:
    """What every section on the method shares."""

    inner: bool  # whether it is a paragraph of a linkage's section, and not a section
    constraints: Name  # Φ
    refs: dict[str, Reference]  # of the laws that the templates quote


class Cartesian:
    def __init__(
        self,
        page: MechanismPage,
        start: Snapshot,
        numbers: Mapping[str, int],
        stems: Mapping[str, str],
        inner: bool = False,
    ) -> None:
        self.page, self.start, self.model = page, start, start.model
        self.numbers, self.stems = numbers, stems
        self.columns = [self._column(own.owner, own.kind) for own in self.model.frames.coordinates]
        letter = Name("Phi" if page.namer.is_free("Phi") else "C", font=Font.BOLD)
        laws = ("constraints", "influence", "motion", "reduced")
        refs = {law: Reference(page.label("statement", law)) for law in laws}
        self.method = Method(inner, letter, refs)

    def _column(self, owner: str | int, kind: str) -> Name:
        if isinstance(owner, int):
            return self.page.fresh("chi", "chi_1")
        if kind == "path":
            return self.page.name(self.model.mechanism.bodies[owner].joint.freedoms()[0].coordinate)
        return Name.of(f"{self.stems[kind]}_{self.numbers[owner]}")

    def owner(self, row: int) -> Owner:
        owner, mechanism = self.model.rows[row].owner, self.model.mechanism
        if isinstance(owner, Symbol):
            return Owner("drive", [], self.page.name(owner))
        if isinstance(owner, str):
            return Owner(mechanism.bodies[owner].joint.kind, [self.numbers[owner]])
        constraint = mechanism.constraints[owner]
        ends = (getattr(end, "body", end) for end in getattr(constraint, "between", ()))
        return Owner(constraint.kind, [self.numbers.get(end, 0) for end in ends])
