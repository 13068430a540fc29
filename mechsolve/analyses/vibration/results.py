"""The results of small motions. They have one shape on every route."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.signs import has_value
from mechsolve.algebra.sums import ONE, Sum, exact, root, total
from mechsolve.algebra.syntax import to_syntax
from mechsolve.algebra.zero import SAMPLES
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import inequalities
from mechsolve.derive.harmonic import SWEEP
from mechsolve.derive.linearization import Matrix
from mechsolve.derive.stability import stability_in_symbols
from mechsolve.model import dimensions as dim
from mechsolve.model.assumptions import Condition
from mechsolve.model.dimensions import Dimension
from mechsolve.model.system import System
from mechsolve.model.trials import trial_values
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.response import Response
from mechsolve.verify.checks import Check
from mechsolve.verify.results import (
    Data,
    Result,
    Scalar,
    Text,
    Unordered,
    Unsettled,
    Value,
)
from mechsolve.verify.vibration_formulae import VibrationFormulae

if TYPE_CHECKING:
    from mechsolve.verify.arms.solution import ArmSolution
    from mechsolve.verify.loops.solution import LinkageSolution
    from mechsolve.verify.partitioned.solution import NumericSolution
    from mechsolve.verify.solution import Solution

MATRICES = ("mass", "damping", "stiffness")


@dataclass(frozen=True)
class SmallMotions:
    """What a route knows of them. With mere symbols, the numbers are for made-up values."""

    system: System
    coordinates: Sequence[Symbol]  # of the matrices
    position: Mapping[Symbol, float]
    vibration: Vibration
    matrices: Sequence[Matrix]  # M, C and K; empty where they are known only as numbers
    signs: Signs
    # For marking: the state in which formulae hold. None where only numbers can be marked.
    state: Mapping[Symbol, Sum] | None = None
    relations: Mapping[Symbol, Sum] = field(default_factory=dict)  # of dependent coordinates
    formulae: VibrationFormulae = field(default_factory=VibrationFormulae)
    symbols: Sequence[Symbol] = ()  # that stand for the equilibrium in the matrices
    up_to_turns: bool = False  # whether an angle of the equilibrium is known only so far


def results(
    found: SmallMotions, check: Check, text: Text, mass_key: str = "mass_matrix"
) -> Iterator[Result]:
    system, vibration = found.system, found.vibration
    values, stated = {**vibration.values, **found.position}, system.has_numbers
    stable: Value = bool(vibration.stable)
    assumed: Sequence[Condition] = ()
    if not stated:
        stable, conditions = _verdict(found)
        assumed = [c for c in conditions if c.excess.symbols <= system.parameters.keys()]
        if conditions and isinstance(stable, Unsettled):
            yield Result(("stable_if",), Data(inequalities(conditions, text)), check)
    yield Result(("stable",), stable, check)

    def scalar(dimension: Dimension | None, number: float, formula: Sum | None = None) -> Scalar:
        if found.state is None and not stated:  # a made-up number can only refute a formula
            return Scalar(dimension, samples=[(values, float(number))])
        closed = None if formula is None or found.state is None else formula.subs(found.state)
        if closed is not None and not closed.symbols <= system.parameters.keys():
            closed = None
        given = float(number) if stated else None
        return Scalar(dimension, given, closed, found.state, values, assumed=assumed)

    for key, matrix in zip(
        (mass_key, "damping_matrix", "stiffness_matrix"), _matrices(found, scalar), strict=True
    ):
        yield Result((key,), matrix, check, (key,), stored=False)
    for name in found.symbols if stated else ():
        yield Result(("equilibrium_symbols", name.name), Data(vibration.values[name]), check)
    for q, number in found.position.items():
        value = scalar(system.coordinates[q], number, Sum.of(q).subs(found.relations))
        turns = found.up_to_turns and not system.coordinates[q].length
        yield Result(("equilibrium", q.name), replace(value, up_to_turns=turns), check)
    for key, modes in _modes(found, scalar, system.signs.at(values)).items():
        yield Result((key,), modes, check, stored=stated)


def _verdict(found: SmallMotions) -> tuple[Value, Sequence[Condition]]:
    """In symbols: whether it is stable for all values, and conditions that suffice."""
    if not found.matrices:
        return Unsettled(), ()
    verdict = stability_in_symbols(found.matrices[1], found.matrices[2], found.signs)
    return Unsettled() if verdict.stable is None else verdict.stable, verdict.conditions


def _matrices(found: SmallMotions, scalar: Callable[..., Scalar]) -> Iterator[Value]:
    """Where a matrix has no formulae, its numbers are written as formulae."""
    units = [found.system.coordinates[q] for q in found.coordinates]

    def entry(kind: int, i: int, j: int) -> Scalar:
        dimension = dim.ENERGY * dim.DURATION ** (2 - kind) / units[i] / units[j]
        number = float(getattr(found.vibration, MATRICES[kind])[i, j])
        formula = found.matrices[kind][i][j] if found.matrices else None
        value = scalar(dimension, number, formula)
        if formula is None and found.system.has_numbers:
            formula = exact(number)
        return replace(value, reported=formula)

    places = range(len(units))
    for kind in range(len(MATRICES)):
        yield [[entry(kind, i, j) for j in places] for i in places]


def _modes(found: SmallMotions, scalar: Callable[..., Scalar], signs: Signs) -> dict[str, Value]:
    vibration, formulae, size = found.vibration, found.formulae, len(found.coordinates)
    ordered = all(signs.of(b - a) is not None for a, b in pairwise(formulae.squares or ()))
    listed = list if ordered else Unordered
    frequency = ratio = None
    if size == 1 and vibration.frequencies and found.state is not None and found.matrices:
        mass, damping, stiffness = (matrix[0][0] for matrix in found.matrices)
        frequency = root(stiffness / mass)
        ratio = damping / mass / frequency / 2 if frequency else None
    count = len(vibration.frequencies)
    roots: list[Sum | None] = [root(square) for square in formulae.squares or ()]
    roots = roots[size - count :] or [frequency] * count
    shapes: list[Any] = formulae.shapes or [[None] * size] * len(vibration.shapes)
    return {
        "natural_frequencies": listed(
            scalar(dim.RATE, *pair) for pair in zip(vibration.frequencies, roots, strict=True)
        ),
        "damping_ratios": [scalar(dim.NUMBER, value, ratio) for value in vibration.damping_ratios],
        "mode_shapes": listed(
            [scalar(None, *part) for part in zip(*pair, strict=True)]
            for pair in zip(vibration.shapes, shapes, strict=True)
        ),
    }


def _derived(system: System, about: Equilibrium) -> SmallMotions:
    model = about.model
    state = {q: value.subs(model.solved) for q, value in (model.held | model.point).items()}
    matrices = [
        [[entry.subs(model.solved) for entry in row] for row in getattr(model, name)]
        for name in MATRICES
    ]
    symbols = [v.expr for v in model.point.values() if v.symbols - model.solved.keys()]
    return SmallMotions(
        system,
        list(model.point),
        about.position,
        about.vibration,
        matrices,
        model.signs,
        state | model.solved,
        symbols=symbols,
    )


def of_tree(work: Work[Solution]) -> Iterator[Result]:
    solution, derivation = work.solution, work.solution.derivation
    if solution.equilibria:
        found = _derived(solution.mechanism, solution.equilibria[0])
        found = replace(
            found, relations=derivation.newton_euler.relations, formulae=solution.formulae
        )
        yield from results(found, work.check("linearisation"), derivation.text)


def of_linkage(work: Work[LinkageSolution]) -> Iterator[Result]:
    if not (about := work.solution.oscillation):
        return
    analysis, check = work.solution.analysis, work.check("linearisation")
    linkage, kept = analysis.linkage, analysis.linkage.independent
    entries = [entry for matrix in about.formulae for row in matrix for entry in row]
    symbols = [q for q in kept if any(entry.has([q]) for entry in entries)]
    found = SmallMotions(
        linkage,
        kept,
        about.position,
        about.vibration,
        about.formulae,
        linkage.signs,
        symbols=symbols,
        up_to_turns=True,
    )
    yield from results(found, check, analysis.tree.text)
    if not linkage.has_numbers and about.formulae and about.exact and len(kept) == 1:
        # The frequency must not depend on whether the made-up values happen to be stable.
        square = about.formulae[2][0][0] / about.formulae[0][0][0]
        squares = ((v, evaluate(square, v)) for v in trial_values(linkage) if has_value(square, v))
        samples = list(islice(((v, own**0.5) for v, own in squares if own > 0), SAMPLES))
        frequencies: Value = [Scalar(dim.RATE, samples=samples)] if samples else []
        yield Result(("natural_frequencies",), frequencies, check, stored=False)


def in_numbers(work: Work[NumericSolution]) -> Iterator[Result]:
    if balance := work.solution.balance:
        mechanism = balance.engine.mechanism
        found = SmallMotions(
            mechanism,
            mechanism.independent,
            balance.position,
            balance.vibration,
            (),
            mechanism.signs,
        )
        yield from results(found, work.check("linearisation"), to_syntax)


def of_arm(work: Work[ArmSolution]) -> Iterator[Result]:
    from mechsolve.analyses.arms.motion_results import in_time
    from mechsolve.verify.arms.facts import texts

    motion = work.found.get("motion")
    if not motion or not motion.equilibria:
        return
    found = _derived(motion.arm, motion.equilibria[0])
    matrices = [
        [[in_time(motion, entry) for entry in row] for row in own] for own in found.matrices
    ]
    # Matrices that were found in numbers hold only for the given values.
    found = replace(found, matrices=matrices, state=found.state if motion.driven else None)
    yield from results(
        found, work.check("linearisation"), partial(texts, motion.arm), "linear_mass_matrix"
    )
    if tilt := motion.tilt:
        forms = {f"{tilt.function}({tilt.angle})": tilt.value, "omega_n^2": tilt.square}
        for key, form in forms.items():
            if form is not None:
                value, path = Scalar(None, formula=in_time(motion, form)), ("closed_forms", key)
                yield Result(path, value, work.check("closed forms"), path, name="")


def harmonic(work: Work[Solution]) -> Iterator[Result]:
    solution, mechanism, response = work.solution, work.solution.mechanism, work.solution.response
    if (amplitudes := solution.formulae.amplitudes) and not mechanism.has_numbers:
        for q, top in zip(mechanism.independent, amplitudes.numerators, strict=True):
            size = top / amplitudes.determinant
            value = Scalar(
                mechanism.coordinates[q], None, mechanism.signs.magnitude(size), {}, signed=size
            )
            yield Result(("amplitude", q.name), value, work.check("vibration formulae"))
    if not response or response.resonant:
        return
    check = work.check("harmonic response")
    if not mechanism.has_numbers:
        yield from _one_amplitude(mechanism, response, check)
        return
    values, noise = response.vibration.values, 1e-9 * abs(response.phasors()).max()
    for q, phasor, lag in zip(
        mechanism.independent, response.phasors(), response.lags(), strict=True
    ):
        value = Scalar(mechanism.coordinates[q], abs(phasor), values=values, noise=noise)
        yield Result(("amplitude", q.name), value, check)
        yield Result(
            ("phase", q.name), Scalar(dim.ANGLE, lag, values=values, up_to_turns=True), check
        )
    if response.transmission:
        value = Scalar(dim.NUMBER, response.transmissibility(), values=values)
        yield Result(("transmissibility",), value, check)


def _one_amplitude(system: System, response: Response, check: Check) -> Iterator[Result]:
    model, omega = response.model, response.excitation.frequency
    if len(model.point) > 1:
        return
    (q,), ((mass,),), ((damping,),), ((stiffness,),) = (
        model.point,
        model.mass,
        model.damping,
        model.stiffness,
    )
    force = total(part.subs({SWEEP: ONE}) ** 2 for part in response.excitation.forcing[0] if part)
    impedance = total(part**2 for part in (stiffness - mass * omega**2, damping * omega) if part)
    size = (root(force) / root(impedance)).subs(model.solved)
    if size.symbols <= system.parameters.keys():
        yield Result(("amplitude", q.name), Scalar(system.coordinates[q], None, size, {}), check)
