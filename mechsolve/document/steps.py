"""The only way for a formula or a number to reach a page."""

from dataclasses import dataclass, replace

from mechsolve.document.mathematics import Math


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
