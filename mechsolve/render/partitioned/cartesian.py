"""Names for the Cartesian coordinates and the constraint equations, which avoid the author's."""

from collections.abc import Mapping

from sympy import Symbol

from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.words import MechanismSheet
from mechsolve.simulate.partitioned.model import Model

_PLACES = (("x", "y"), ("X", "Y"), ("xi", "eta"), ("px", "py"))
_ANGLES = (("phi",), ("theta",), ("psi",), ("Theta",), ("Psi",), ("vartheta",))


class Cartesian:
    """Bodies are numbered from 1, unless the pages have `numbers` for them already."""

    def __init__(
        self, page: MechanismSheet, model: Model, numbers: Mapping[str, int] | None = None
    ) -> None:
        self.page, self.model, bodies = page, model, model.mechanism.bodies
        self.numbers = numbers or {name: index for index, name in enumerate(bodies, 1)}
        stems = (*self._free(_PLACES), *self._free(_ANGLES))
        self.stems = dict(zip(("x", "y", "angle"), stems, strict=True))
        self.x, self.y, self.angle = map(symbol_tex, stems)
        self.columns = [self._column(c.owner, c.kind) for c in model.frames.coordinates]
        self.constraints = r"\boldsymbol{\Phi}" if page.namer.is_free("Phi") else r"\mathbf{C}"

    def _free(self, choices: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
        endings = ["", *(f"_{number}" for number in self.numbers.values())]
        names = {own: [stem + ending for stem in own for ending in endings] for own in choices}
        free = (own for own in choices if all(map(self.page.namer.is_free, names[own])))
        chosen = next(free, choices[-1])
        for name in names[chosen]:
            self.page.namer.fresh(name)
        return chosen

    def angle_of(self, body: str) -> str:
        return self._column(body, "angle")

    def _column(self, owner: str | int, kind: str) -> str:
        if isinstance(owner, int):
            return self.page.fresh("chi", "chi_1")
        if kind == "path":
            return self.page.tex(self.model.mechanism.bodies[owner].joint.freedoms()[0].coordinate)
        return symbol_tex(f"{self.stems[kind]}_{self.numbers[owner]}")

    def owner(self, row: int) -> tuple[str, str]:
        """The kind of element that an equation stands for, and which one it is."""
        owner, mechanism = self.model.rows[row].owner, self.model.mechanism
        if isinstance(owner, Symbol):
            return "drive", f"${self.page.tex(owner)}$"
        if isinstance(owner, str):
            return mechanism.bodies[owner].joint.kind, str(self.numbers[owner])
        constraint = mechanism.constraints[owner]
        ends = (getattr(end, "body", end) for end in getattr(constraint, "between", ()))
        return constraint.kind, "--".join(str(self.numbers.get(end, 0)) for end in ends)
