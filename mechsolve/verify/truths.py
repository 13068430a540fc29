"""The right answer to each key of [answers]."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, TypeAlias

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot
from mechsolve.algebra.sums import ONE, Sum, exact, root, total
from mechsolve.derive.harmonic import SWEEP
from mechsolve.derive.measures import joint_force
from mechsolve.derive.stability import stability_in_symbols
from mechsolve.model import dimensions as dim
from mechsolve.model.assumptions import Condition
from mechsolve.model.dimensions import Dimension
from mechsolve.model.system import System
from mechsolve.simulate.response import Response
from mechsolve.verify.findings import Finding
from mechsolve.verify.solution import Equilibrium, Solution
from mechsolve.verify.vibration_formulae import VibrationFormulae


@dataclass(frozen=True)
class Truth:
    """A number for the given values; and a formula, if one holds for any values.

    `state` fixes the variables in a formula. Where it is None, the formula holds in every state.
    """

    dimension: Dimension | None
    number: float | None = None
    formula: Sum | None = None
    state: Mapping[Symbol, Sum] | None = None
    values: Mapping[Symbol, float] = field(default_factory=dict)
    up_to_turns: bool = False
    radians: float = 1.0  # in one of its value: 2π if it counts cycles, as a frequency does
    # In place of `formula`: says where a claimed formula is wrong, if it is.
    refute: Callable[[Sum], str | None] | None = None
    # In place of `values` and `number`: all the states in which a claimed formula must hold.
    samples: Sequence[tuple[Mapping[Symbol, float], float]] = ()
    simulated: frozenset[Symbol] = frozenset()  # what `state` gives only for the given values
    accuracy: float = 1e-6  # of `number`, as a share of it
    noise: float = 1e-9  # what is smaller may be a zero
    assumed: Sequence[Condition] = ()  # the formula need hold only where these do
    signed: Sum | None = None  # as right as `formula`, which is its size


@dataclass(frozen=True)
class Vector:
    """Answered by its components or by its length."""

    components: list["Right"]
    length: Truth


@dataclass(frozen=True)
class Each:
    """Answered by any number of entries, each of which must be right."""

    truth: Truth


@dataclass(frozen=True)
class Unsettled:
    """A verdict that is not the same for all values of the symbols."""


class Unordered(list["Right"]):
    """Entries whose order depends on the values of the symbols."""


Right: TypeAlias = Truth | Vector | Each | Unsettled | bool | list["Right"]


def truths(solution: Solution) -> dict[str, Right]:
    derivation, mechanism, start = solution.derivation, solution.mechanism, solution.start

    def general(value: Sum, dimension: Dimension) -> Truth:
        return Truth(dimension, evaluate(value, start) if start else None, value, None, start or {})

    found: dict[str, Right] = {
        ddot(q).name: general(Sum.of(ddot(q)), dimension * dim.RATE**2)
        for q, dimension in mechanism.coordinates.items()
    }
    for q, drive in derivation.names.drives.items():
        found[f"drives.{q}"] = general(Sum.of(drive), dim.ENERGY / mechanism.coordinates[q])
    for name in mechanism.bodies:
        force = joint_force(derivation, name)
        found[f"reactions.{name}"] = vector_truth(
            [general(part, dim.FORCE) for part in (force.x, force.y)]
        )
    if solution.equilibria:
        found |= linear_truths(
            mechanism, solution.equilibria[0], derivation.newton_euler.relations, solution.formulae
        )
    if (amplitudes := solution.formulae.amplitudes) and not mechanism.has_numbers:
        for q, top in zip(mechanism.independent, amplitudes.numerators, strict=True):
            size = top / amplitudes.determinant
            found[f"amplitude.{q}"] = Truth(
                mechanism.coordinates[q], None, mechanism.signs.magnitude(size), {}, signed=size
            )
    if (response := solution.response) and not mechanism.has_numbers and not response.resonant:
        found |= _one_amplitude(mechanism, response)
    if (response := solution.response) and mechanism.has_numbers and not response.resonant:
        values, noise = response.vibration.values, 1e-9 * abs(response.phasors()).max()
        for q, phasor, lag in zip(
            mechanism.independent, response.phasors(), response.lags(), strict=True
        ):
            found[f"amplitude.{q}"] = Truth(
                mechanism.coordinates[q], abs(phasor), values=values, noise=noise
            )
            found[f"phase.{q}"] = Truth(dim.ANGLE, lag, values=values, up_to_turns=True)
        if response.transmission:
            found["transmissibility"] = Truth(
                dim.NUMBER, response.transmissibility(), values=values
            )
    return found | {
        f.question.name: _finding(solution, f) for f in solution.findings if f.question.name
    }


def _one_amplitude(system: System, response: Response) -> dict[str, Right]:
    model, omega = response.model, response.excitation.frequency
    if len(model.point) > 1:
        return {}
    (q,), ((mass,),), ((damping,),), ((stiffness,),) = (
        model.point,
        model.mass,
        model.damping,
        model.stiffness,
    )
    force = total(part.subs({SWEEP: ONE}) ** 2 for part in response.excitation.forcing[0] if part)
    impedance = total(part**2 for part in (stiffness - mass * omega**2, damping * omega) if part)
    size = (root(force) / root(impedance)).subs(model.solved)
    closed = size.symbols <= system.parameters.keys()
    return {f"amplitude.{q}": Truth(system.coordinates[q], None, size, {})} if closed else {}


def vector_truth(parts: list[Truth]) -> Vector:
    numbers = [part.number for part in parts if part.number is not None]
    formulae = [part.formula for part in parts if part.formula is not None]
    length = replace(
        parts[0],
        number=abs(complex(*numbers)) if numbers else None,
        formula=root(total(formula**2 for formula in formulae)) if formulae else None,
    )
    return Vector(list(parts), length)


def _finding(solution: Solution, finding: Finding) -> Right:
    mechanism, moment = solution.mechanism, finding.moment
    state = {
        name: exact(value)
        for name, value in moment.values.items()
        if name not in mechanism.parameters
    }
    state |= moment.known | finding.solved
    # Numbers that a simulation or a numeric solve gave hold only for the given parameters.
    fixed = set(mechanism.parameters) | set(moment.known)
    if finding.question.when is None and finding.question.extreme is None:
        fixed |= set(mechanism.initial) | {TIME}
    elif finding.route or finding.uniform:
        fixed |= set(moment.values) - mechanism.variables - set(solution.derivation.definitions)
        fixed |= {getattr(finding.question.when, "variable", TIME)}
        fixed -= {TIME} if finding.route else set()
    parts = [
        Truth(
            finding.measure.dimension,
            number if mechanism.has_numbers else None,
            formula if formula.symbols <= fixed else None,
            state,
            moment.values,
            radians=finding.question.radians,
            simulated=frozenset(state) - fixed,
            assumed=[c for own in finding.assumptions for c in own.conditions],
        )
        for number, formula in zip(finding.numbers, finding.formulae, strict=True)
    ]
    return parts[0] if len(parts) == 1 else vector_truth(parts)


def linear_truths(
    system: System,
    about: Equilibrium,
    relations: Mapping[Symbol, Sum] | None = None,
    formulae: VibrationFormulae | None = None,
) -> dict[str, Right]:
    model, vibration, formulae = about.model, about.vibration, formulae or VibrationFormulae()
    state = {q: value.subs(model.solved) for q, value in (model.held | model.point).items()}
    state |= model.solved
    values = vibration.values | about.position
    stable: bool | None = vibration.stable
    assumed: Sequence[Condition] = ()
    if not system.has_numbers:
        verdict = stability_in_symbols(model.damping, model.stiffness, system.signs)
        stable = verdict.stable
        assumed = [c for c in verdict.conditions if c.excess.symbols <= system.parameters.keys()]
    signs = system.signs.at(values)
    ordered = all(signs.of(b - a) is not None for a, b in pairwise(formulae.squares or ()))
    listed = list if ordered else Unordered

    def truth(dimension: Dimension | None, number: float, formula: Sum | None = None) -> Truth:
        closed = formula.subs(state) if formula is not None else None
        general = (
            closed if closed is not None and closed.symbols <= system.parameters.keys() else None
        )
        return Truth(
            dimension,
            number if system.has_numbers else None,
            general,
            state,
            values,
            assumed=assumed,
        )

    units = [system.coordinates[q] for q in model.point]
    found: dict[str, Right] = {
        f"equilibrium.{q}": truth(system.coordinates[q], value, Sum.of(q).subs(relations or {}))
        for q, value in about.position.items()
    }
    for order, name in enumerate(("stiffness", "damping", "mass")):
        found[f"{name}_matrix"] = [
            [
                truth(
                    dim.ENERGY * dim.DURATION**order / row_unit / unit,
                    evaluate(entry, values),
                    entry,
                )
                for entry, unit in zip(row, units, strict=True)
            ]
            for row, row_unit in zip(getattr(model, name), units, strict=True)
        ]
    single = len(units) == 1 and bool(vibration.frequencies)
    frequency = root(model.stiffness[0][0] / model.mass[0][0]) if single else None
    ratio = model.damping[0][0] / model.mass[0][0] / frequency / 2 if frequency else None
    count = len(vibration.frequencies)
    roots: list[Sum | None] = [root(square) for square in formulae.squares or ()]
    roots = roots[len(units) - count :] or [frequency] * count
    shapes: list[Any] = formulae.shapes or [[None] * len(units)] * len(vibration.shapes)
    return found | {
        "stable": Unsettled() if stable is None else stable,
        "natural_frequencies": listed(
            truth(dim.RATE, value, formula)
            for value, formula in zip(vibration.frequencies, roots, strict=True)
        ),
        "damping_ratios": [truth(dim.NUMBER, value, ratio) for value in vibration.damping_ratios],
        "mode_shapes": listed(
            [truth(None, *part) for part in zip(*pair, strict=True)]
            for pair in zip(vibration.shapes, shapes, strict=True)
        ),
    }
