"""What stays constant in the motion, and the simulation."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.derive.conservation import Conserved
from mechsolve.model import dimensions as dim
from mechsolve.render.page import Page
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import BREAK


def conserved_view(page: Page) -> dict[str, Any]:
    start = page.solution.start if page.mechanism.initial else None
    return {
        "quantities": [_conserved(page, quantity, start) for quantity in page.solution.conserved],
        "names": page.energy_names,
        "valued": bool(start),
    }


def _conserved(
    page: Page, quantity: Conserved, start: dict[Symbol, float] | None
) -> dict[str, Any]:
    first, *others = quantity.weights
    if quantity.kind == "momentum" and not others:
        name = f"p_{{{page.tex(first)}}}"
    else:
        name = page.fresh({"energy": "E", "Jacobi": "h", "momentum": "p"}[quantity.kind])
    value, units = page.derivation.finished(quantity.value), page.mechanism.units
    text = page.math.whole(value)
    if start:
        energy = quantity.dimension == dim.ENERGY
        unit = units.energy if energy else units.coherent(quantity.dimension)
        text += f"{BREAK}={numbers.quantity(round(evaluate(value, start), 12), unit)}"
    return {
        "kind": quantity.kind,
        "coordinates": page.symbols(list(quantity.weights)),
        "turns": page.mechanism.coordinates[first] == dim.ANGLE,
        "lines": [Line(name, text, page.label("conserved", name))],
    }
