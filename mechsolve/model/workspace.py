"""What [workspace] asks."""

from typing import NamedTuple

from mechsolve.algebra.sums import Sum


class Plane(NamedTuple):
    """The reach is projected on two axes of the base, or cut where the third is at `level`."""

    axes: tuple[int, int]
    level: Sum | None = None

    @property
    def normal(self) -> int:
        return 3 - sum(self.axes)
