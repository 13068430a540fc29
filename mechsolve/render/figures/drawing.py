"""For the views that do not make a document yet."""

from typing import Any, NamedTuple

from mechsolve.document.figures import CM_PER_POINT, Figure
from mechsolve.model.fields import Place


class Written(NamedTuple):
    tikz: str
    width: float


class Drawing:
    def __init__(self, new: Any, write: Any) -> None:
        self.new, self.write, self.mechanism = new, write, new.mechanism
        self.derivation = new.derivation

    @property
    def sketch(self) -> Any:
        return self.new.placement

    @property
    def routes(self) -> Any:
        for route in self.new.routes:
            vars(route)["ties"] = route.connectors
        return self.new.routes

    def letter(self, place: Place) -> str | None:
        letter = self.new.letter(place)
        return letter and self.write.formulae(letter)

    def posed(self, *_: Any) -> "Drawing":
        return self

    def of_body(self, _: str) -> "Drawing":
        return Drawing(self.new.with_derivation(self.derivation), self.write)

    def written(self, figure: Figure) -> Written:
        drawn = self.write.converted(figure)
        return Written(str(drawn), drawn.width * CM_PER_POINT)
