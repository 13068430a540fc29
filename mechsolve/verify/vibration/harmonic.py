"""The harmonic response on any route, with the checks on it; or the reason why there is none."""

from collections.abc import Callable
from dataclasses import replace

import mpmath
import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import sin
from mechsolve.algebra.zero import DIGITS
from mechsolve.derive.harmonic import excitation, forcing_wave, reference_wave, shaking
from mechsolve.model.faults import Fault
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import Driven, Equilibrium, Statics
from mechsolve.simulate.isolator import Isolator, Transmitted
from mechsolve.simulate.periodic import followed, periodic_motion
from mechsolve.simulate.response import Regime, Response, SampledForcing, cycle
from mechsolve.simulate.statics import FormulaStatics
from mechsolve.verify.checks import Check, close

DEEPEST = 0.1  # the share by which the coefficients may vary, and still be taken as constant
NEGLIGIBLE = 1e-3  # the share by which a nonlinear damper may change the linear response
_SIMULATE = 'remove "harmonic", and follow the motion with [simulation]'


class NoResponse(Exception):
    """With the message and the hint."""


def harmonic_response(
    statics: Statics,
    about: Equilibrium,
    depth: float,
    nonlinear: bool,
    asked: bool,
    isolator: Isolator | None,
) -> tuple[Response | None, list[Check]]:
    """`depth` is the share by which the coefficients vary."""
    try:
        response = _linear(statics, about, isolator)
        if statics.rough:
            return _stuck(statics, response)
        _require_steady(statics, response, depth)
        checks = [] if response.resonant else [check_response(response, _load(statics, response))]
        if nonlinear and not response.still:
            if not (asked or isinstance(statics, FormulaStatics)):
                return None, []  # elsewhere it takes seconds, so it is found only on request
            response, check = _nonlinear(statics, response)
            checks.insert(0, check)
    except NoResponse as reason:
        if asked:
            raise Fault(*reason.args, ("find",)) from None  # type: ignore[call-arg]
        return None, []
    except Fault:  # the forcing takes the mechanism to where it cannot be assembled
        if asked:
            raise
        return None, []
    if response.transmission and not (response.resonant or response.still):
        checks.append(_check_transmissibility(statics, response))
    return response, checks


def _linear(statics: Statics, about: Equilibrium, isolator: Isolator | None) -> Response:
    nominal, equations = about.nominal.released, statics.equations
    if equations and about.model:
        wave = forcing_wave(equations, about.model)
    else:
        laws = [*nominal.laws.values(), *statics.timed]
        turning = (sin(nominal.laws[q]) for q in nominal.stopped)
        wave = reference_wave(statics.system, [*laws, *turning], ())
    if wave and evaluate(wave.frequency, about.vibration.values):
        motions = shaking(statics.system, nominal.laws, wave)
        if equations and about.model:
            if forcing := excitation(equations, about.model, wave):
                return Response(about, wave, forcing, motions, isolator)
        elif not statics.system.has_numbers:
            message = "these equations have no closed form, so a harmonic response needs numbers"
            raise NoResponse(message, "give every symbol a value")
        elif (sampled := SampledForcing(statics, _released(about), wave)).given is not None:
            return Response(about, wave, sampled, motions, isolator)
    hint = "drive it with an input or a [motion] that is one sine wave, of a frequency above 0"
    raise NoResponse("a harmonic response needs a forcing of one frequency", hint)


def _released(about: Equilibrium) -> Equilibrium:
    return replace(about, nominal=about.nominal.released)


def _require_steady(statics: Statics, response: Response, depth: float) -> None:
    about = response.about
    if not about.vibration.stable or about.stability.stable is False:
        message = "the equilibrium is unstable, so there is no steady response"
        raise NoResponse(message, "linearise about a stable equilibrium")
    is_safe = about.stability.stable or (about.nominal.averaged and _is_detuned(response, depth))
    if statics.system.has_numbers and depth and (depth > DEEPEST or not is_safe):
        message = "the driving changes the coefficients, so the response is not harmonic"
        raise NoResponse(message, _SIMULATE)


def _is_detuned(response: Response, depth: float) -> bool:
    """A crank that varies the coefficients a little pumps only near a sum of two frequencies."""
    rates = np.array(response.vibration.frequencies)
    if len(rates) < len(response.about.free):
        return False
    sums = np.add.outer(rates, rates) / abs(response.frequency)
    return all(abs(sums / multiple - 1).min() > 2 * depth for multiple in (1, 2))


def _stuck(statics: Statics, linear: Response) -> tuple[Response, list[Check]]:
    if not statics.system.has_numbers:
        message = "whether dry friction holds against the forcing depends on the values"
        raise NoResponse(message, 'give every symbol a value, or remove "harmonic"')
    period = 2 * np.pi / abs(linear.frequency)
    # From a peak of the forcing, so that none is stepped over.
    force = max(linear.forces(), key=abs) * cycle(linear.wave, linear.vibration.values, 0)
    times = (np.arange(72) * period / 72 - np.angle(force) / linear.frequency) % period
    if not statics.sticks(_released(linear.about), times):
        message = "dry friction does not hold the system still, so its response is not harmonic"
        raise NoResponse(message, _SIMULATE)
    still = np.zeros(len(statics.free), complex)
    check = check_response(linear, _load(statics, linear)) if not linear.resonant else None
    return replace(linear, regime=Regime.STUCK, steady=still), [check] if check else []


def _nonlinear(statics: Statics, linear: Response) -> tuple[Response, Check]:
    """The amplitude is half the swing, and the phase is that of the first harmonic."""
    if not statics.system.has_numbers:
        message = "the damping is nonlinear, so the harmonic response has no formula"
        raise NoResponse(message, 'give every symbol a value, or remove "harmonic"')
    period, scales = 2 * np.pi / abs(linear.frequency), statics.scales
    equations = statics.driven(_released(linear.about), 1, {})
    if (motion := periodic_motion(equations, period, scales)) is None:
        message = "the damping is nonlinear, and no motion settles to the period of the forcing"
        raise NoResponse(message, _SIMULATE)
    times, shifts = np.linspace(0, period, motion.shape[1]), motion[: len(scales)]
    turns = np.array([cycle(linear.wave, linear.vibration.values, t) for t in times[:-1].tolist()])
    first = shifts[:, :-1] @ turns.conj()
    steady = np.ptp(shifts, axis=1) / 2 * np.exp(1j * np.angle(first))
    response = replace(linear, regime=Regime.NONLINEAR, steady=steady)
    check = _check_periodic(equations, response, motion[:, 0], scales)
    if linear.resonant:
        return response, check
    change = abs(steady - linear.phasors()) <= NEGLIGIBLE * abs(steady)
    return linear if change.all() else response, check


def _check_periodic(equations: Driven, response: Response, start: Array, scales: Array) -> Check:
    """Another integrator must find the same swing and phase in the next period."""
    frequency, phasors = response.frequency, response.phasors() / scales
    times = np.linspace(0, 4 * np.pi / abs(frequency), 2001)
    size = np.append(scales, scales * abs(frequency)) * abs(phasors).max()
    shifts = followed(equations, start, times, size, "LSODA")[: len(scales), 1000:-1]
    shifts, times = shifts / scales[:, None], times[1000:-1]
    values, wave = response.vibration.values, Sum.of(response.wave.atom)
    errors = [abs((shifts.max(axis=1) - shifts.min(axis=1)) / 2 - abs(phasors))]
    for shift, lag in zip(shifts, response.lags(), strict=True):
        # The first harmonic has no part in a wave that is a right angle behind it.
        behind = times - (lag + np.pi / 2) / frequency
        errors.append(abs(np.mean(shift * [evaluate(wave, values | {TIME: t}) for t in behind])))
    error = np.hstack(errors).max() / abs(phasors).max()
    return close("harmonic response", error, 1e-4, "the motion leaves the steady response")


def _load(statics: Statics, response: Response) -> Callable[[float], Array]:
    if isinstance(response.forcing, SampledForcing):
        return response.forcing.load
    assert statics.equations
    laws = [force.subs(statics.equations.time_functions) for force in response.model.forcing]
    values = response.vibration.values
    return lambda time: np.array([evaluate(law, values | {TIME: time}) for law in laws])


def check_response(response: Response, forcing: Callable[[float], Array]) -> Check:
    """Started in the steady motion that the phasors predict, the linear system must keep to it."""
    from scipy.linalg import expm, matrix_balance

    found, frequency, n = response.vibration, response.frequency, len(response.phasors())
    # The forcing is sampled in time, not read from the phasors; cos ωt and sin ωt join the state.
    quarter = np.pi / 2 / frequency
    cosine, sine = ((forcing(t) - forcing(t + 2 * quarter)) / 2 for t in (0, quarter))
    system = np.zeros((2 * n + 2, 2 * n + 2))
    system[:n, n : 2 * n] = np.eye(n)
    modal, shapes = found.in_modes()
    loads = np.column_stack([-modal.stiffness, -modal.damping, cosine @ shapes, sine @ shapes])
    system[n : 2 * n] = np.linalg.solve(modal.mass, loads)
    system[-2:, -2:] = [[0, -frequency], [frequency, 0]]
    wave = Sum.of(response.wave.atom)
    now, before = (evaluate(wave, found.values | {TIME: t}) for t in (0, -quarter))
    phasors = abs(response.phasors()) * np.exp(-1j * np.array(response.lags()))
    phasors = phasors * complex(now, before)
    start = np.linalg.solve(shapes, phasors)
    state = np.concatenate([start.real, (1j * frequency * start).real, [1, 0]])
    system, (sizes, _) = matrix_balance(system, permute=False, separate=True)
    later = shapes @ (sizes * (expm(system * quarter) @ (state / sizes)))[:n]
    error = abs(later - (1j * phasors).real).max() / (abs(phasors).max() or 1)
    # A forcing that is read from differences is a sine wave only as far as they are good.
    allowed = 1e-4 if isinstance(response.forcing, SampledForcing) else 1e-7
    return close("harmonic response", error, allowed, "the motion leaves the steady response")


def _check_transmissibility(statics: Statics, response: Response) -> Check:
    """Against the quantity itself, read in time along a very small steady motion."""
    assert response.transmission
    (kind, quantity), about, frequency = response.transmission, response.about, response.frequency
    values, functions = (
        response.vibration.values,
        about.nominal.released.signals(statics.system, 1, {}),
    )
    times = (np.arange(4) * np.pi / 2 / frequency).tolist()
    share = 1e-20 / (abs(response.phasors() / statics.scales).max() or 1)

    def passed(time: float) -> float:
        state = {name: mpmath.mpf(value) for name, value in values.items()} | {TIME: 0}
        state |= {name: evaluate(value, state, mpmath) for name, value in about.state.items()}
        rest = evaluate(quantity, state, mpmath)
        for q, phasor in zip(about.free, response.phasors(), strict=True):
            now = phasor * cycle(response.wave, values, time)
            state[q] += share * float(now.real)
            state[dot(q)] += share * float((1j * frequency * now).real)
        for name in (name for q in response.shakes for name in (q, dot(q))):
            state[name] += share * evaluate(
                functions[name] - about.state[name], values | {TIME: time}
            )
        return float((evaluate(quantity, state, mpmath) - rest) / share)

    def amplitude(samples: list) -> float:
        own = np.array(samples)
        return float(np.linalg.norm([own[0] - own[2], own[1] - own[3]])) / 2

    if kind is Transmitted.MOTION:
        laws = [functions[q] for q in response.shakes]
        given = [[evaluate(law, values | {TIME: t}) for law in laws] for t in times]
    else:
        given = [load.tolist() for load in map(_load(statics, response), times)]
    with mpmath.workdps(DIGITS):
        right = amplitude(list(map(passed, times))) / amplitude(given)
    error = abs(response.transmissibility() - right) / (right + 1e-6)
    allowed = 1e-4 if isinstance(response.forcing, SampledForcing) else 1e-6
    return close("transmissibility", error, allowed, "it differs from the motion's own")
