"""The only way for a formula or a number to reach a page."""

from dataclasses import dataclass, replace

from mechsolve.document.mathematics import Math, Number


class FalseStep(Exception):
    """A step that was about to be printed is not true. The fault is mechsolve's own."""


@dataclass(frozen=True)
class Step:
    """A printed claim, such as a = b = c. With one member, it is a formula or a number alone.

    Only the gate makes steps (`verify/steps.py`), so each one has been checked.
    """

    members: tuple[Math, ...]
    relations: tuple[str, ...] = ()  # between each member and the next: = ≈ ≠ < ≤ > ≥
    label: str | None = None  # if it is numbered

    def numbered(self, label: str | None) -> "Step":
        return replace(self, label=label)

    def member(self, index: int) -> "Step":
        """One member alone, as in a table whose heads say what it equals."""
        return Step((self.members[index],))

    def ends(self) -> "Step":
        """A chain of equalities without its working."""
        if len(self.members) < 3 or set(self.relations) != {"="}:
            return self
        return Step((self.members[0], self.members[-1]), ("=",), self.label)

    def part(self, start: int, stop: int | None = None) -> "Step":
        """Some members in a row, with the relations between them."""
        members = self.members[start:stop]
        return Step(members, self.relations[start : start + len(members) - 1])

    def continued(self, other: "Step") -> "Step":
        """Joined to a step that starts where this one ends, as in N = mg − F ≥ 0."""
        if self.members[-1] != other.members[0]:
            raise ValueError("the steps do not meet")
        return Step(self.members + other.members[1:], self.relations + other.relations, self.label)

    def without_unit(self) -> "Step":
        """For a table that has the unit of its last number in a column or a head."""
        *others, last = self.members
        bare = replace(last, unit="") if isinstance(last, Number) else last
        return replace(self, members=(*others, bare))
