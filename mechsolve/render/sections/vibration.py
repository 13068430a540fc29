"""Mode shapes, and the steady response to a harmonic forcing."""

import math
from itertools import chain
from typing import Any

from mechsolve.algebra.sums import ONE, Sum, hold, root, symbol
from mechsolve.algebra.tidy import clearing_factor, compact
from mechsolve.analyses.vibration.plots import response_plot
from mechsolve.derive.closed_forms import dynamic_stiffness
from mechsolve.derive.harmonic import SWEEP
from mechsolve.derive.linearization import LinearModel
from mechsolve.model import dimensions as dim
from mechsolve.render.figures.modes import modes_figure
from mechsolve.render.page import Page
from mechsolve.render.sections.assumptions import taken_signs
from mechsolve.render.sections.frequencies import (
    equilibrium_dimensions,
    frequencies,
    frequency_symbol,
)
from mechsolve.render.sections.linearization import deviations, equilibrium_printer
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK, Printer, bracketed, signed_sum, unmarked
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.response import Response


def modes_view(page: Page) -> dict[str, Any]:
    about = page.solution.equilibria[0]
    facts = mode_table(page, about)
    shapes, printer = page.solution.formulae.shapes or [], equilibrium_printer(page, about.model)
    titles = facts.get("titles") or [f"Mode {index + 1}" for index in range(len(shapes))]
    columns = (display.column(list(map(printer.whole, shape))) for shape in shapes)
    return facts | {
        "formulae": [rf"\mathbf u_{{{k}}}={column.tex}" for k, column in enumerate(columns, 1)],
        "ratio": _ratio(page, printer, about.model) if not facts["modes"] and not shapes else None,
        "figure": modes_figure(page.drawing, about, titles).tikz
        if titles and not page.brief
        else "",
    }


def _ratio(page: Page, printer: Printer, model: LinearModel) -> list[Line] | None:
    """Of two coordinates in a mode, from the first row of (K − ω²M) u = 0."""
    if len(model.mass) != 2:
        return None
    frequency = symbol("_frequency")
    own, coupling = dynamic_stiffness(model, Sum.of(frequency) ** 2)[0]
    named = Printer(printer.notation.renamed({frequency: f"{frequency_symbol(page)}_n"}))
    first, second = deviations(page, model).values()
    return (
        [Line(rf"\frac{{{second}}}{{{first}}}", named.ratio(own, -coupling))] if coupling else None
    )


def mode_table(page: Sheet, about: Equilibrium) -> dict[str, Any]:
    system, found = page.system, about.vibration
    if not system.has_numbers or not found.shapes:
        return {"modes": [], "omega": frequency_symbol(page), "damped": False}
    units = [system.units.coherent(system.coordinates[q]) for q in about.model.point]
    modes = []
    for frequency, shape, zeta in zip(
        found.frequencies, found.shapes, found.damping_ratios, strict=True
    ):
        scaled = [part / unit.in_si for part, unit in zip(shape, units, strict=True)]
        first = next(part for part in scaled if part)
        modes.append(
            {
                "frequency": numbers.number(frequency),
                "hertz": numbers.number(frequency / math.tau),
                "zeta": numbers.number(zeta if abs(zeta) > 1e-12 else 0),
                "shape": [
                    numbers.number(part / first, trim=math.isclose(abs(part), abs(first)))
                    for part in scaled
                ],
            }
        )
    titles = [f"Mode {index}: ${text}$" for index, text in enumerate(frequencies(page, about), 1)]
    return {
        "modes": modes,
        "omega": frequency_symbol(page),
        "coordinates": [
            (name, numbers.unit(unit.text or "rad"))
            for name, unit in zip(deviations(page, about.model).values(), units, strict=True)
        ],
        "damped": bool(found.damping.any()),
        "classical": found.classical,
        "titles": titles,
    }


def harmonic_view(page: Page) -> dict[str, Any]:
    response, mechanism = page.solution.response, page.mechanism
    assert response is not None
    wave, numeric = response.excitation.wave, mechanism.has_numbers and not response.resonant
    printer = equilibrium_printer(page, response.model)
    forcing = [
        [compact(part.subs({SWEEP: ONE})) for part in phasor]
        for phasor in response.excitation.forcing
    ]
    phasors = [_complex(printer, *phasor) for phasor in forcing]
    facts: dict[str, Any] = {
        "wave": page.tex(Sum.of(wave)),
        "function": type(wave).__name__,
        "angle": page.inline.angle(Sum.of(wave.args[0])),
        "omega": page.inline.factor(response.excitation.frequency),
        "omega_squared": page.tex(hold(response.excitation.frequency) ** 2),
        "frequency": numbers.with_unit(numbers.number(response.frequency), "rad/s")
        if mechanism.has_numbers
        else None,
        "resonant": response.resonant,
        "taken": taken_signs(page, [response.excitation.frequency, *chain(*forcing)]),
        "damped": any(map(any, response.model.damping)),
        "forcing": [
            Line(r"\hat{\mathsf{f}}" + f"_{{{i}}}" * (len(phasors) > 1), text)
            for i, text in enumerate(phasors, 1)
        ],
        "coordinates": list(deviations(page, response.model).values()),
        "amplitude": page.fresh("X", "A", "X_a"),
        "lag": page.fresh("varphi", "psi")
        if page.namer.is_free("phi")
        else page.fresh("psi", "gamma"),
        "single": None,
        "cramer": _cramer(page, printer),
    }
    if len(phasors) == 1 and not facts["resonant"]:
        facts["single"] = _single(page, response, forcing[0], facts)
    if not numeric:
        return facts
    if response.still:
        return facts | {"still": True}
    if not page.brief:
        page.write.converted(response_plot(page.new, response)).file()
    rows = zip(mechanism.independent, response.phasors(), response.lags(), strict=True)
    results = [
        (
            page.quantity(abs(phasor), mechanism.coordinates[q]),
            page.quantity(round(lag, 12), dim.ANGLE),
        )
        for q, phasor, lag in rows
    ]
    transmission = response.transmission and {
        "kind": response.transmission[0],
        "value": numbers.number(response.transmissibility()),
        "isolates": response.transmissibility() < 1,
        "body": mechanism.owners[mechanism.independent[-1]],
        "standard": _standard(response),
    }
    return facts | {"results": results, "transmission": transmission}


def _cramer(page: Page, printer: Printer) -> list[Line] | None:
    if (amplitudes := page.solution.formulae.amplitudes) is None:
        return None
    lines = [
        Line(rf"\hat q_{{{index}}}", rf"\frac{{{unmarked(printer.whole(top))}}}{{\Delta}}")
        for index, top in enumerate(amplitudes.numerators, 1)
    ]
    short = all(width(line.right or "") < LINE - 40 for line in lines)
    return [*lines, Line(r"\Delta", printer.as_it_is(amplitudes.determinant))] if short else None


def _complex(printer: Printer, real: Sum, imaginary: Sum) -> str:
    size = -imaginary if imaginary.negative else imaginary
    second = [(imaginary.negative, rf"i\,{printer.factor(size)}")] * bool(imaginary)
    return signed_sum([*printer.terms(real), *second])


def _single(page: Page, response: Response, force: list[Sum], facts: dict[str, Any]) -> list[Line]:
    """X = |f|/sqrt((k − mω²)² + (cω)²), and the lag."""
    model, omega = response.model, hold(response.excitation.frequency)
    printer = equilibrium_printer(page, model)
    real = model.stiffness[0][0] - hold(model.mass[0][0]) * omega**2
    imaginary = hold(model.damping[0][0]) * omega
    scale = clearing_factor(real, imaginary)
    signs = page.system.signs.at(response.vibration.values)
    scale = scale * sign if (sign := signs.of(scale)) else ONE
    real, imaginary = hold(real * scale), imaginary * scale

    def length(x: Sum, y: Sum) -> Sum:
        if x and y:
            return root(hold(x) ** 2 + hold(y) ** 2)
        return signs.magnitude(hold(x or y))

    amplitude = length(*force) * scale / length(real, imaginary)
    parts = [printer.whole(amplitude)]
    (q,) = page.mechanism.independent
    lag = _argument(page, real, imaginary)
    if force[1] or signs.of(force[0]) not in (0, 1):
        lag += f"{BREAK}-{_argument(page, *force)}"
    if page.mechanism.has_numbers:
        put_in = page.substituted(
            amplitude, response.vibration.values, equilibrium_dimensions(page, model)
        )
        parts += [put_in] * (width(put_in) < 0.8 * LINE)
        size, own = abs(response.phasors()[0]), page.mechanism.coordinates[q]
        parts += [*numbers.in_radians_first(size, page.unit(own), own), page.quantity(size, own)]
        if response.still:
            return [Line(facts["amplitude"], f"{BREAK}=".join(parts))]
        lag += f"{BREAK}={page.quantity(round(response.lags()[0], 12), dim.ANGLE)}"
    return [Line(facts["amplitude"], f"{BREAK}=".join(parts)), Line(facts["lag"], lag)]


def _argument(page: Page, real: Sum, imaginary: Sum) -> str:
    sides = f"{page.inline.whole(imaginary)},{BREAK} {page.inline.whole(real)}"
    return rf"\operatorname{{atan2}}{bracketed(sides)}"


def _standard(response: Response) -> dict[str, str] | None:
    """The frequency ratio and damping ratio, if the textbook formula gives this result."""
    found = response.vibration
    if len(found.mass) != 1 or not found.frequencies:
        return None
    ratio, zeta = abs(response.frequency) / found.frequencies[0], found.damping_ratios[0]
    textbook = abs(complex(1, 2 * zeta * ratio) / complex(1 - ratio**2, 2 * zeta * ratio))
    if not math.isclose(textbook, response.transmissibility(), rel_tol=1e-9):
        return None
    return {"ratio": numbers.number(ratio), "zeta": numbers.number(zeta)}
