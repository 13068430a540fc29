"""The results of small motions. They have one shape on every route."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from sympy import Symbol

from mechsolve.algebra.sums import ONE, Sum, exact, root, total
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import inequalities
from mechsolve.derive.harmonic import SWEEP, Excitation
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.simulate.response import Regime, Response
from mechsolve.verify.results import Data, Result, Scalar, Text, Unordered, Unsettled, Value
from mechsolve.verify.vibration.solution import SmallMotions

MATRICES = ("mass", "damping", "stiffness")
Maker = Callable[..., Scalar]  # from a dimension, a number and perhaps a formula


def linearization(
    work: Work[Any],
    small: SmallMotions,
    text: Text,
    relations: Mapping[Symbol, Sum],
    mass_key: str,
) -> Iterator[Result]:
    """`relations` gives the dependent coordinates, where they have formulae."""
    system, about, check = small.system, small.about, work.check("linearisation")
    model, verdict, stated = about.model, about.stability, system.has_numbers
    values, solved = about.vibration.values | about.position, model.solved if model else {}
    conditions = verdict.conditions
    if conditions:
        sufficient = inequalities(conditions, lambda value: text(value.subs(solved)))
        yield Result(("stable_if",), Data(sufficient), check)
    yield Result(("stable",), Unsettled() if verdict.stable is None else verdict.stable, check)
    if floquet := verdict.floquet:
        value = Scalar(dim.NUMBER, floquet.multiplier, values=values, accuracy=5e-3)
        yield Result(("floquet_multiplier",), value, work.check("Floquet multiplier"))
    assumed = [c for c in conditions if c.excess.symbols <= system.parameters.keys()]
    looped = about.ratios is not None
    state: dict[Symbol, Sum] = {}
    if model:
        state = {q: v.subs(solved) for q, v in (model.held | model.point).items()} | solved
        for q in about.ratios or ():
            del state[q]  # a loop gives its dependent coordinates no formulae

    def scalar(dimension: Dimension | None, number: float, formula: Sum | None = None) -> Scalar:
        closed = formula.subs(state) if formula is not None and state else None
        if closed is not None and not closed.symbols <= system.parameters.keys():
            closed = None
        if closed is None and looped and not stated:  # a made-up number can only refute a formula
            return Scalar(dimension, samples=[(values, float(number))])
        given = float(number) if stated else None
        return Scalar(dimension, given, closed, state or None, values, assumed=assumed)

    keys = (mass_key, "damping_matrix", "stiffness_matrix")
    for key, matrix in zip(keys, _matrices(small, scalar), strict=True):
        yield Result((key,), matrix, check, (key,), stored=False)
    for own in model.point.values() if model and stated else ():
        if own.symbols - solved.keys():
            yield Result(("equilibrium_symbols", own.expr.name), Data(values[own.expr]), check)
    for q, number in about.position.items():
        value = scalar(system.coordinates[q], number, Sum.of(q).subs(relations))
        turns = looped and not system.coordinates[q].length
        yield Result(("equilibrium", q.name), replace(value, up_to_turns=turns), check)
    for key, modes in _modes(small, scalar).items():
        yield Result((key,), modes, work.check("modes"), stored=stated)


def _matrices(small: SmallMotions, scalar: Maker) -> Iterator[Value]:
    """Where a matrix has no formulae, its numbers are written as formulae."""
    about, model = small.about, small.about.model
    units = [small.system.coordinates[q] for q in about.free]

    def entry(kind: int, i: int, j: int) -> Scalar:
        dimension = dim.ENERGY * dim.DURATION ** (2 - kind) / units[i] / units[j]
        number = float(getattr(about.vibration, MATRICES[kind])[i, j])
        formula = getattr(model, MATRICES[kind])[i][j].subs(model.solved) if model else None
        value = scalar(dimension, number, formula)
        if formula is None and small.system.has_numbers:
            formula = exact(number)
        return replace(value, reported=formula)

    places = range(len(units))
    for kind in range(len(MATRICES)):
        yield [[entry(kind, i, j) for j in places] for i in places]


def _modes(small: SmallMotions, scalar: Maker) -> dict[str, Value]:
    about, formulae, model = small.about, small.formulae, small.about.model
    vibration, size = about.vibration, len(about.free)
    signs = small.system.signs.at(vibration.values | about.position)
    ordered = all(signs.of(b - a) is not None for a, b in pairwise(formulae.squares or ()))
    listed = list if ordered else Unordered
    frequency, ratio, frequencies = None, None, vibration.frequencies
    if size == 1 and model and small.may_oscillate:
        ((mass,),), ((damping,),), ((stiffness,),) = model.mass, model.damping, model.stiffness
        frequency = root(stiffness / mass)
        ratio = damping / mass / frequency / 2 if frequency else None
        # In symbols it must not matter whether the made-up values happen to be stable.
        frequencies = frequencies or [float("nan")]
    roots: list[Sum | None] = [root(square) for square in formulae.squares or ()]
    roots = roots[size - len(frequencies) :] or [frequency] * len(frequencies)
    shapes: list[Any] = formulae.shapes or [[None] * size] * len(vibration.shapes)
    return {
        "natural_frequencies": listed(
            scalar(dim.RATE, *pair) for pair in zip(frequencies, roots, strict=True)
        ),
        "damping_ratios": [scalar(dim.NUMBER, value, ratio) for value in vibration.damping_ratios],
        "mode_shapes": listed(
            [scalar(None, *part) for part in zip(*pair, strict=True)]
            for pair in zip(vibration.shapes, shapes, strict=True)
        ),
    }


def closed_forms(work: Work[Any], small: SmallMotions) -> Iterator[Result]:
    if tilt := small.tilt:
        forms = {f"{tilt.function}({tilt.angle})": tilt.value, "omega_n^2": tilt.square}
        for key, form in forms.items():
            if form is not None:
                value, path = Scalar(None, formula=form), ("closed_forms", key)
                yield Result(path, value, work.check("closed forms"), path, name="")


def harmonic(work: Work[Any], small: SmallMotions) -> Iterator[Result]:
    system, response, free = small.system, small.response, small.about.free
    if (amplitudes := small.formulae.amplitudes) and not system.has_numbers:
        for q, top in zip(free, amplitudes.numerators, strict=True):
            size = top / amplitudes.determinant
            value = Scalar(
                system.coordinates[q], None, system.signs.magnitude(size), {}, signed=size
            )
            yield Result(("amplitude", q.name), value, work.check("vibration formulae"))
    if not response or response.resonant:
        return
    stuck = response.regime is Regime.STUCK
    check = work.check("linearisation" if stuck else "harmonic response")
    if not system.has_numbers:
        if (
            len(free) == 1
            and (size := _one_amplitude(response)).symbols <= system.parameters.keys()
        ):
            value = Scalar(system.coordinates[free[0]], None, size, {})
            yield Result(("amplitude", free[0].name), value, check)
        return
    values, noise = response.vibration.values, 1e-9 * abs(response.phasors()).max()
    exact_forces = response.regime is Regime.LINEAR and isinstance(response.forcing, Excitation)
    accuracy = 1e-6 if exact_forces else 1e-4
    for q, phasor, lag in zip(free, response.phasors(), response.lags(), strict=True):
        value = Scalar(system.coordinates[q], abs(phasor), values=values, accuracy=accuracy)
        yield Result(("amplitude", q.name), replace(value, noise=noise), check)
        if not stuck:
            value = replace(value, dimension=dim.ANGLE, number=lag, up_to_turns=True)
            yield Result(("phase", q.name), value, check)
    if response.transmission:
        value = Scalar(dim.NUMBER, response.transmissibility(), values=values, accuracy=accuracy)
        yield Result(("transmissibility",), value, work.check("transmissibility"))


def _one_amplitude(response: Response) -> Sum:
    model, omega = response.model, response.wave.frequency
    assert isinstance(response.forcing, Excitation)
    ((mass,),), ((damping,),), ((stiffness,),) = model.mass, model.damping, model.stiffness
    force = total(part.subs({SWEEP: ONE}) ** 2 for part in response.forcing.forcing[0] if part)
    impedance = total(part**2 for part in (stiffness - mass * omega**2, damping * omega) if part)
    return (root(force) / root(impedance)).subs(model.solved)
