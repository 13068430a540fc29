"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.figures.trusses.projection import projection_of


class View:
    def __init__(self, solved: Any) -> None:
        self.typical_length = projection_of(solved).typical_length

    def moved_to(self, positions: Any) -> Any:
        return positions


view_of = View
