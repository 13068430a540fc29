"""The steady response to a harmonic forcing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ONE, Sum, inside
from mechsolve.algebra.tidy import compact
from mechsolve.analyses.mechanism_page import MechanismPage, Noun
from mechsolve.analyses.statement.assumptions import taken_signs
from mechsolve.analyses.vibration.context import SECTION, Context
from mechsolve.analyses.vibration.plots import MOST_CURVES, response_plot
from mechsolve.derive import closed_forms
from mechsolve.derive.harmonic import SWEEP, Excitation
from mechsolve.derive.stability import Basis
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Accent, Font, Math, Name, Term
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.plots import Plot
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase, Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.simulate.isolator import Transmitted
from mechsolve.simulate.response import Regime, Response
from mechsolve.verify.reading import read

MOST_LISTED = 4  # coordinates, beyond which the zeros of the forcing are not listed


@dataclass(frozen=True)
class Steady:
    coordinate: Name
    amplitude: Step
    lag: Step


@dataclass(frozen=True)
class Transmission:
    kind: Transmitted
    body: Noun
    ratios: list[Step]  # β and ζ, if the textbook's formula applies
    value: Step
    isolates: bool


@dataclass(frozen=True)
class HarmonicView(View):
    template = "vibration/harmonic"

    linear: Reference
    coordinates: list[Name]
    regime: Regime
    resonant: bool
    still: bool
    damped: bool
    varying: bool  # so do the coefficients, a little
    frequency: Step
    omega: Name | None  # if the frequency is one letter
    wave: Step
    form: Step  # of the response
    X: Name
    lag: Name
    forcing: list[Step]
    unforced: bool  # the coordinates that nothing forces are not listed
    cramer: list[Step]
    single: list[Step]
    results: list[Steady]
    taken: Phrase | None
    transmission: Transmission | None
    plot: Plot | None
    sampled: bool  # it shows only some of the coordinates


@dataclass(frozen=True)
class HarmonicKey(View):
    template = "vibration/harmonic-key"

    section: HarmonicView


def view(context: Context) -> HarmonicView:
    page, response = context.page, context.small.response
    assert response
    wave, linear = response.wave, response.regime is Regime.LINEAR
    X = page.fresh("X", "A", "X_a")
    lag = page.fresh(*(("varphi", "psi") if page.namer.is_free("phi") else ("psi", "gamma")))
    phasors = response.forcing.forcing if isinstance(response.forcing, Excitation) else []
    forcing = [[compact(part.subs({SWEEP: ONE})) for part in phasor] for phasor in phasors]
    solved = linear and not response.resonant
    numeric = context.numeric and not response.resonant and not response.still
    numeric = numeric and response.regime is not Regime.STUCK
    forces = _forcing(context, response, forcing) if solved else []
    letter = wave.frequency.lone_symbol
    return HarmonicView(
        linear=Reference(page.label(SECTION, "linear")),
        coordinates=[context.departure(q) for q in context.free],
        regime=response.regime,
        resonant=response.resonant,
        still=context.numeric and response.still,
        damped=context.damped,
        varying=context.about.stability.basis is Basis.VARYING,
        frequency=_frequency(context, response),
        omega=None if letter is None else page.name(letter),
        wave=page.mention(wave.atom),
        form=_form(context, response, X, lag),
        X=X,
        lag=lag,
        forcing=forces,
        unforced=len(forces) < len(context.free),
        cramer=_cramer(context, response),
        single=_single(context, response, forcing[0], X, lag)
        if solved and len(forcing) == 1
        else [],
        results=_results(context, response, X, lag) if numeric else [],
        taken=taken_signs(page, [wave.frequency, *chain(*forcing)]),
        transmission=_transmission(context, response) if numeric else None,
        plot=response_plot(page, response) if numeric and response.sweeps else None,
        sampled=len(context.free) > MOST_CURVES,
    )


def _frequency(context: Context, response: Response) -> Step:
    formula = context.page.inline.factor(response.wave.frequency)
    if not context.numeric:
        return context.alone(formula, response.frequency)
    value = context.rate(response.frequency)
    if response.wave.frequency.symbols:
        return context.step(formula, value)
    return context.alone(value, response.wave.frequency)


def _form(context: Context, response: Response, X: Name, lag: Name) -> Step:
    """X sin(ωt − φ), which must be the reference wave, scaled and delayed."""
    atom = response.wave.atom
    angle = context.page.inline.angle(inside(atom)) - lag.meaning(0.4)
    delayed = context.values | {TIME: 0.7 - 0.4 / response.frequency}
    form = X.meaning(1.5) * m.call(type(atom).__name__, angle)
    return context.page.alone(form, 1.5 * evaluate(Sum.of(atom), delayed), context.at({TIME: 0.7}))


def _hatted(letter: str, index: int, count: int, means: complex, font: Font) -> Name:
    return Name(
        letter, subscript(index) if count > 1 else "", font=font, accent=Accent.HAT, means=means
    )


def _forcing(context: Context, response: Response, formulae: Sequence[Sequence[Sum]]) -> list[Step]:
    forces, steps = response.forces().tolist(), []
    for index, force in enumerate(forces):
        name, terms = _hatted("f", index, len(forces), force, Font.SANS), []
        if formulae:
            real, imaginary = formulae[index]
            terms += context.math.terms(real)
            size = context.math.factor(-imaginary if imaginary.negative else imaginary)
            negative, turned = imaginary.negative, bool(imaginary)
        else:
            dimension = dim.ENERGY / context.system.coordinates[context.free[index]]
            unit = context.system.units.coherent(dimension)
            terms += m.terms_of(numbers.quantity(force.real, unit)) if force.real else ()
            size = numbers.quantity(abs(force.imag), unit)
            negative, turned = force.imag < 0, bool(force.imag)
        if turned:
            terms.append(
                Term("-" if negative else "+", m.times(m.IMAGINARY, size, join=m.Join.SPACE))
            )
        if terms or len(forces) <= MOST_LISTED or response.still:
            steps.append(context.step(name, m.signed(terms)))
    return steps


def _cramer(context: Context, response: Response) -> list[Step]:
    if (amplitudes := context.small.formulae.amplitudes) is None:
        return []
    tops = list(map(context.math.whole, amplitudes.numerators))
    if any(width(top) > LINE - 45 for top in tops):
        return []
    delta = Name("Delta", means=complex(np.linalg.det(response.impedance())))
    phasors, size = response.phasors().tolist(), float(abs(response.phasors()).max())
    steps = [
        context.step(
            _hatted("q", k, len(tops), phasor, Font.ITALIC), top / delta, scale=1e-3 * size
        )
        for k, (phasor, top) in enumerate(zip(phasors, tops, strict=True))
    ]
    return [*steps, context.step(delta, context.math.as_it_is(amplitudes.determinant))]


def _lag(context: Context, lag: float) -> Math:
    return context.page.quantity(round(lag, 12) + 0.0, dim.ANGLE)


def _single(
    context: Context, response: Response, force: Sequence[Sum], X: Name, lag: Name
) -> list[Step]:
    page, signs = context.page, context.system.signs.at(context.values)
    amplitude, parts = closed_forms.one_response(
        response.model, response.wave.frequency, force, signs
    )
    size, behind = float(abs(response.phasors()[0])), response.lags()[0]
    members = [X.meaning(size), context.math.whole(amplitude)]
    if context.numeric:
        dimension = context.system.coordinates[context.free[0]]
        members += context.put_in(amplitude, 0.8 * LINE)
        if size and page.unit(dimension) == numbers.DEGREE:
            members.append(numbers.quantity(size, Unit("rad", 1)))
        members.append(page.quantity(size, dimension))
    if response.still:
        return [context.step(*members)]

    def argument(real: Sum, imaginary: Sum) -> Math:
        return m.call("atan2", context.inline.whole(imaginary), context.inline.whole(real))

    angle = argument(*parts)
    if force[1] or signs.of(force[0]) not in (0, 1):
        angle -= argument(*force)
    # The formula fixes the lag only up to whole turns.
    turns = round((behind - read(angle, context.values).value) / math.tau)
    if not context.numeric:
        return [context.step(*members), context.step(lag.meaning(behind - turns * math.tau), angle)]
    if turns:
        angle = angle + 2 * m.PI if turns > 0 else angle - 2 * m.PI
    phase = context.step(lag.meaning(behind), angle, _lag(context, behind), scale=1.0)
    return [context.step(*members), phase]


def _results(context: Context, response: Response, X: Name, lag: Name) -> list[Steady]:
    results = []
    for q, phasor, behind in zip(context.free, response.phasors(), response.lags(), strict=True):
        name = context.departure(q)
        mark = name if context.free[1:] else ""
        size = context.page.quantity(float(abs(phasor)), context.system.coordinates[q])
        results.append(
            Steady(
                name,
                context.step(_marked(X, mark).meaning(abs(phasor)), size),
                context.step(_marked(lag, mark).meaning(behind), _lag(context, behind), scale=1.0),
            )
        )
    return results


def _marked(name: Name, mark: Name | str) -> Name:
    own = name.sub if isinstance(name.sub, tuple) else (name.sub,)
    return replace(name, sub=(*own, ",", mark) if name.sub and mark else mark or name.sub)


def _transmission(context: Context, response: Response) -> Transmission | None:
    page, found = context.page, context.found
    if not response.transmission:
        return None
    assert isinstance(page, MechanismPage)
    value, ratios, working = response.transmissibility(), [], []
    if len(context.free) == 1 and found.frequencies:
        ratio, zeta = abs(response.frequency) / found.frequencies[0], found.damping_ratios[0]
        textbook = abs(complex(1, 2 * zeta * ratio) / complex(1 - ratio**2, 2 * zeta * ratio))
        if math.isclose(textbook, value, rel_tol=1e-7):
            beta, z = Name("beta", means=ratio), Name("zeta", means=zeta)
            ratios = [context.step(name, numbers.number(name.means)) for name in (beta, z)]
            loss = (2 * z * beta) ** 2
            working = [m.Root((1 + loss) / ((1 - beta**2) ** 2 + loss))]
    step = context.step(Name("TR", means=value), *working, numbers.number(value))
    body = page.noun(page.mechanism.owners[context.free[-1]])
    return Transmission(response.transmission.kind, body, ratios, step, value < 1)
