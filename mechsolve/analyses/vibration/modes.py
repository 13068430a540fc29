"""The mode shapes, as formulae, as a table and as a picture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.vibration.context import FREQUENCY, MOST_TABULATED, Context
from mechsolve.derive.closed_forms import dynamic_stiffness
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.pages import View
from mechsolve.document.plots import Axis, Curve, Panel, Plot, Sketches, Style
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.numerics.eigen import Array

MOST_DRAWN = 6  # and tabulated, where there are many
LONGEST_SHAPE = 34  # coordinates

Picture = Callable[[Context, Sequence[Step]], Figure | Plot | None]  # from the modes' frequencies


@dataclass(frozen=True)
class Mode:
    frequency: Step
    hertz: Step
    zeta: Step
    shape: list[Step]


@dataclass(frozen=True)
class ModesView(View):
    template = "vibration/modes"

    numeric: bool
    omega: Name
    formulae: list[Step]
    ratio: Step | None
    damped: bool
    classical: bool
    coordinates: list[Name]
    units: list[Unit]
    modes: list[Mode]
    omitted: bool
    picture: Figure | Plot | None
    charted: bool  # the picture is of each coordinate against its number


@dataclass(frozen=True)
class ModesKey(View):
    template = "vibration/modes-key"

    section: ModesView


def view(context: Context, picture: Picture) -> ModesView:
    found, free = context.found, context.free
    shapes = found.shapes if context.numeric else []
    shown = shapes[:MOST_DRAWN] if len(free) > MOST_TABULATED else shapes
    formulae, charted = _formulae(context), _is_long_row(context)
    draw = _chart if charted else picture
    return ModesView(
        numeric=context.numeric,
        omega=context.omega(),
        formulae=formulae,
        ratio=None if shapes or formulae else _ratio(context),
        damped=bool(shapes) and bool(found.damping.any()),
        classical=found.classical,
        coordinates=[context.departure(q) for q in free] if len(free) <= LONGEST_SHAPE else [],
        units=[unit if unit.text else Unit("rad", 1) for unit in context.units],
        modes=[_mode(context, index) for index in range(len(shown))],
        omitted=len(shown) < len(shapes),
        picture=draw(context, context.frequencies[:MOST_DRAWN]) if shapes else None,
        charted=charted,
    )


def _is_long_row(context: Context) -> bool:
    """Of many sliding bodies, whose motions a drawing would not show."""
    lengths = (context.system.coordinates[q] == dim.LENGTH for q in context.free)
    return len(context.free) > MOST_TABULATED and all(lengths)


def _chart(context: Context, frequencies: Sequence[Step]) -> Plot:
    def gather() -> Sketches:
        across, panels = np.linspace(0, 1, len(context.free)), []
        for number, frequency in enumerate(frequencies, 1):
            shape = context.found.shapes[number - 1]
            up = 0.3 * shape / max(shape, key=abs)
            curves = [Curve(across, 0 * up, Style.REST), Curve(across, up, Style.ROD)]
            title = [Phrase("plots.mode", number=number, frequency=frequency)]
            panels.append(Panel(Axis(), Axis(), curves, title=title))
        return Sketches(panels)

    return Plot("modes", gather)


def _formulae(context: Context) -> list[Step]:
    found, formulae = context.found, context.small.formulae
    if not formulae.shapes or not formulae.squares:
        return []
    squares = [context.nearest_square(square) for square in formulae.squares]
    places = [
        int(abs(np.square(found.frequencies) - square).argmin())
        for square in squares
        if square.real > 0
    ]
    return [
        context.step(
            Name("u", str(number), font=Font.BOLD, means=found.shapes[place]),
            m.column(map(context.math.whole, shape)),
        )
        for number, (place, shape) in enumerate(zip(places, formulae.shapes, strict=True), 1)
    ]


def _ratio(context: Context) -> Step | None:
    """Of two coordinates in a mode, from the first row of (K − ω²M) u = 0."""
    model, found = context.model, context.found
    if not model or len(context.free) != 2 or not found.shapes:
        return None
    own, coupling = dynamic_stiffness(model, Sum.of(FREQUENCY) ** 2)[0]
    if not coupling or not found.shapes[-1].all():
        return None
    printer = Printer(context.math.notation.renamed({FREQUENCY: context.omega()}))
    first, second = map(context.departure, context.free, (0, 0), found.shapes[-1])
    on = context.at({FREQUENCY: found.frequencies[-1]})
    return context.page.step(second / first, printer.ratio(own, -coupling), on=on)


def _mode(context: Context, index: int) -> Mode:
    found = context.found
    frequency, zeta = found.frequencies[index], found.damping_ratios[index]
    hertz = numbers.number(frequency / math.tau)
    return Mode(
        context.frequencies[index].member(1).without_unit(),
        context.step(hertz, context.rate(frequency) / (2 * m.PI)).member(0),
        context.alone(numbers.number(zeta if abs(zeta) > 1e-9 else 0), zeta, scale=1e-2),
        _shape(context, found.shapes[index]),
    )


def _shape(context: Context, shape: Array) -> list[Step]:
    """In coherent units, with 1 for the first coordinate that moves; or among many, the most."""
    sizes = np.array([unit.in_si for unit in context.units])
    scaled = shape / sizes
    largest = abs(scaled / abs(scaled).max()).round(6).argmax()
    unity = largest if len(shape) > 3 and not context.model else np.flatnonzero(shape)[0]
    steps = []
    for part, entry, size in zip(scaled / scaled[unity], shape, sizes, strict=True):
        printed = numbers.number(float(part), trim=math.isclose(abs(part), 1))
        steps.append(
            context.alone(replace(printed, value=entry, scale=size * scaled[unity]), entry)
        )
    return steps
