"""What several sections on motion say: the state, the efforts and the accelerations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.text import listed
from mechsolve.simulate.arms.dynamics import Instant
from mechsolve.verify.arms.motion import ArmMotion

MOST_LISTED = 4  # values that a sentence gives even where they are 0
NAME_WIDTH = 48  # points for a matrix's name, its equals sign and the gap after it


def cleaned(values: ArrayLike, scale: float = 0.0) -> list[float]:
    """Without what rounding has left of a zero."""
    found = np.asarray(values, dtype=float)
    return np.where(abs(found) > 1e-11 * max(abs(found).max(initial=0), scale), found, 0).tolist()


def in_a_row(named: Iterable[tuple[str, display.Block]]) -> str:
    """Matrices with their names, as many to a line as fit."""
    rows, used = [""], 0.0
    for name, block in named:
        if rows[-1] and used + block.width + NAME_WIDTH > display.TEXT_WIDTH:
            rows.append("")
            used = 0.0
        rows[-1] += r",\quad " * bool(rows[-1]) + f"{name}={block.tex}"
        used += block.width + NAME_WIDTH
    return "\\begin{gather*}\n" + ",\\\\\n".join(rows) + "\n\\end{gather*}"


def cited_equations(page: ArmPage, coordinates: Sequence[Symbol], section: str) -> str:
    refs = [page.ref(section, q) for q in coordinates]
    if not all(refs):
        return "the equation" + "s" * (len(refs) > 1) + " of motion"
    places = [list(page.arm.coordinates).index(q) for q in coordinates]
    unbroken = len(refs) > 2 and places[-1] - places[0] == len(refs) - 1
    return f"{refs[0]}--{refs[-1]}" if unbroken else listed(refs)


def settings(page: ArmPage, values: Mapping[Symbol, float]) -> dict[str, Any]:
    """Coordinates and rates for a sentence. Among many, the zeros are not listed."""
    shown = [name for name in values if values[name] or len(values) <= MOST_LISTED]
    return {
        "listed": [
            f"{page.tex(s)}={page.quantity(values[s], page.arm.dimension_of(s), trim=True)}"
            for s in shown
        ],
        "zeros": len(shown) < len(values),
        "rates": any(name in page.arm.rates for name in values),
    }


def state(page: ArmPage, motion: ArmMotion, now: Instant) -> dict[str, Any]:
    values, free = motion.dynamics.values_at(now), motion.drive.free(page.arm)
    still = not any([*now.rates, *now.base[7:]])
    rates = [] if still else list(map(dot, free))
    return settings(page, {name: values[name] for name in (*free, *rates)}) | {"still": still}


def accelerations(page: ArmPage, now: Instant, joints: Iterable[int]) -> list[str]:
    values, found = cleaned(now.accelerations, 1.0), []
    for j in joints:
        q = page.arm.links[j].coordinate
        unit = page.arm.units.coherent(page.arm.coordinates[q] * dim.RATE**2)
        found.append(f"{page.tex(ddot(q))}={numbers.quantity(values[j], unit)}")
    return found


def is_loaded(page: ArmPage) -> bool:
    return bool(page.arm.tool.force or page.arm.tool.moment)


def effort_unit(page: ArmPage, joint: int) -> Unit:
    return page.unit(dim.TORQUE if page.arm.links[joint].revolute else dim.FORCE)


def efforts(page: ArmPage, now: Instant, joints: Iterable[int]) -> list[str]:
    values = cleaned(now.efforts, 1e-3)
    return [
        f"{page.tex(page.arm.efforts[j])}={numbers.quantity(values[j], effort_unit(page, j))}"
        for j in joints
    ]


def effort_noun(page: ArmPage, joints: Iterable[int]) -> str:
    kinds = ["torque" if page.arm.links[j].revolute else "force" for j in joints]
    return (kinds[0] if len(set(kinds)) == 1 else "effort") + "s" * (len(kinds) > 1)


def powered(motion: ArmMotion) -> list[int]:
    """The joints that have a given effort."""
    return [j for j, q in enumerate(motion.arm.coordinates) if motion.drive.efforts.get(q)]


def given_efforts(page: ArmPage, motion: ArmMotion) -> list[str]:
    pairs = zip(page.arm.coordinates, page.arm.efforts, strict=True)
    return [
        _equated(page, name, motion.drive.efforts[q])
        for q, name in pairs
        if motion.drive.efforts.get(q)
    ]


def _equated(page: ArmPage, name: Symbol, formula: Sum) -> str:
    return f"{page.tex(name)}={page.math.whole(formula)}"


def laws(page: ArmPage, motion: ArmMotion) -> list[str]:
    return [_equated(page, q, law) for q, law in motion.drive.motion.items()]


def joints_named(joints: Sequence[int], noun: str = "joint") -> str:
    """Such as "joints 1 and 3", or "joints 2 to 6"."""
    numerals = [str(j + 1) for j in joints]
    if len(joints) > 3 and list(joints) == list(range(joints[0], joints[-1] + 1)):
        numerals = [f"{numerals[0]} to {numerals[-1]}"]
    return f"{noun}{'s' * (len(joints) > 1)}~{listed(numerals)}" if joints else ""


def value(page: ArmPage, given: Sum, dimension: Dimension | None) -> str:
    """A formula, or a number with its unit."""
    if given.symbols:
        return page.tex(given)
    return page.quantity(evaluate(given, {}), dimension, trim=True) if given else "0"
