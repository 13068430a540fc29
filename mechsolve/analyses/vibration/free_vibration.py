"""The solution in time of one linear equation without forcing, from the initial state."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mechsolve.algebra.rates import TIME
from mechsolve.analyses.vibration.context import SECTION, Context
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Term
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.simulate.modes import Damping, FreeMotion
from mechsolve.verify.vibration.motions import history

_FUNCTIONS = {Damping.UNDER: ("cos", "sin"), Damping.OVER: ("cosh", "sinh")}
# Rounded to three figures, cosh and sinh lose the slow root; close roots make exponentials cancel.
APART = 0.2


@dataclass(frozen=True)
class FreeVibrationView(View):
    template = "vibration/free-vibration"

    linear: Reference
    solution: Step
    exact: bool


def view(context: Context) -> FreeVibrationView | None:
    page, motion, start = context.page, context.small.free_motion, context.small.start
    if not motion or not start:
        return None
    (q,), t = context.free, page.name(TIME)
    dimension = page.system.coordinates[q]
    unit = Unit("rad", 1) if dimension == dim.ANGLE else page.unit(dimension)
    apart = motion.kind is Damping.OVER and motion.rate > APART * abs(motion.decay)
    whole = (_exponentials if apart else _enveloped)(motion, t, unit)
    name = context.departure(q, means=lambda point: history(context.about, start, point[TIME]))
    quick = float(abs(context.found.roots).max())
    on = context.at(*({TIME: turn / quick} for turn in (0, 0.4, 1.3)))
    right = m.InUnits(whole, 0, unit.text, unit.in_si)
    solution = page.step(replace(name, argument="t"), right, on=on)
    return FreeVibrationView(
        Reference(page.label(SECTION, "linear")), solution, context.small.exact
    )


def _sum(sizes: Iterable[float], shapes: Iterable[list[Math]], unit: Unit) -> Math:
    return m.Fence(
        m.signed(
            Term("-" if size < 0 else "+", m.times(numbers.number(abs(size) / unit.in_si), *shape))
            for size, shape in zip(sizes, shapes, strict=True)
            if size
        )
    )


def _decaying(rate: float, t: Math) -> Math:
    return m.EULER ** -(numbers.number(-rate) * t)


def _enveloped(motion: FreeMotion, t: Math, unit: Unit) -> Math:
    shapes: list[list[Math]] = [[], [t]]
    if motion.kind in _FUNCTIONS:
        angle = numbers.number(motion.rate) * t
        shapes = [[m.Call(function, angle)] for function in _FUNCTIONS[motion.kind]]
    whole = _sum(motion.amplitudes, shapes, unit)
    return _decaying(motion.decay, t) * whole if motion.decay else whole


def _exponentials(motion: FreeMotion, t: Math, unit: Unit) -> Math:
    even, odd = motion.amplitudes
    roots = motion.decay + motion.rate, motion.decay - motion.rate
    return _sum([(even + odd) / 2, (even - odd) / 2], [[_decaying(s, t)] for s in roots], unit)
