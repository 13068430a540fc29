"""Compares a truss's stiffness solution and adjoint derivatives with a second method.

That method is joint equilibrium with compatibility, differentiated directly. It evaluates the
file's formulae in jets, so it shares no derivative with the first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.trusses import joints
from mechsolve.derive.trusses.formulae import Formulae, Response, formulae_of
from mechsolve.model.structure import Structure
from mechsolve.numerics import jets
from mechsolve.numerics.trusses.sizing import FEASIBLE, STATIONARY, Optimality, optimality
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.simulate.trusses.sizing import Sized, size_truss
from mechsolve.verify.checks import Check, close, worst
from mechsolve.verify.trusses.second_method import directly

# Both methods are exact but for rounding, which a slender truss magnifies to about 1e-9.
AGREEMENT = 1e-7
# With more variables, mixed derivatives are compared along random lines and not pair by pair.
MOST_PAIRED = 30
RANDOM_LINES = 40


@dataclass(frozen=True)
class Comparison:
    """One measure by direct differentiation, and how far the adjoint results are from it."""

    gradient: np.ndarray
    diagonal: np.ndarray
    errors: tuple[float, float, float]  # of the value, the gradient and the Hessian, as shares


@dataclass(frozen=True)
class MethodOfJoints:
    order: list[joints.Cut]
    # These two only where there are no numbers.
    lengths: dict[str, Sum] | None
    forces: dict[joints.Unknown, Sum]


@dataclass(frozen=True)
class TrussSolution:
    solved: Solved
    formulae: Formulae | None
    closed_forms: dict[str, Sum]
    comparisons: dict[str, Comparison]
    lines: int  # along which the direct method differentiated
    sized: Sized | None
    optimum: Optimality | None
    response: Response | None  # in symbols, where there are no numbers
    joints: MethodOfJoints | None  # where there is no material

    @property
    def structure(self) -> Structure:
        return self.solved.structure


def solve_truss(structure: Structure) -> tuple[TrussSolution | None, list[Check]]:
    """The solution only if every check holds."""
    solved = Solved(structure)
    lines = _lines(len(structure.design)) * solved.scales
    second = directly(solved, solved.values, structure.design, lines)
    comparisons = _compare(solved, second, lines)
    checks = list(_statics(solved, second))
    for order, name in enumerate(("measures", "gradients", "hessians")):
        if comparisons and (structure.design or not order):
            error = np.max([found.errors[order] for found in comparisons.values()])
            checks.append(close(name, error, AGREEMENT, "the two methods differ"))
    formulae, closed, response = None if structure.lacks else formulae_of(structure), {}, None
    by_joints = _method_of_joints(structure) if structure.lacks else None
    if by_joints and by_joints.forces:
        found, size = by_joints.forces.items(), solved.response("force")
        gaps = [evaluate(form, solved.values) - solved.force_of(name) for name, form in found]
        checks.append(
            close("formulae", _share(gaps, size), AGREEMENT, "symbols and numbers differ")
        )
        closed = {
            name: by_joints.forces[m.subject]
            / (structure.members[m.subject].area if m.kind == "stress" else 1)
            for name, m in structure.measures.items()
            if m.subject in by_joints.forces
        }
    if formulae:
        forms = {name: formulae.closed_form(m) for name, m in structure.measures.items()}
        closed = {name: form for name, form in forms.items() if form is not None}
        errors = list(_formula_errors(solved, formulae, closed))
        if not structure.has_numbers and (response := formulae.response()):
            errors += _response_errors(solved, formulae, response)
        error = np.max(errors)
        checks.append(close("formulae", error, AGREEMENT, "symbols and numbers differ"))
    sized = optimum = None
    if structure.sizing and all(check.passed for check in checks):
        sized = size_truss(solved, structure.sizing)
        optimum = _optimum(solved, sized)
        checks += [
            close("sized truss is feasible", optimum.violation, FEASIBLE, "a bound is passed"),
            close("sized truss is stationary", optimum.residual, STATIONARY, "it can improve"),
        ]
    if not all(check.passed for check in checks):
        return None, checks
    parts = solved, formulae, closed, comparisons, len(lines), sized, optimum, response
    return TrussSolution(*parts, by_joints), checks


def _method_of_joints(structure: Structure) -> MethodOfJoints:
    order = joints.cuts(structure)
    lengths = joints.lengths_of(structure) if order and not structure.has_numbers else None
    forces = joints.forces_of(structure, order, lengths) if lengths else {}
    return MethodOfJoints(order, lengths, forces)


def _lines(count: int) -> np.ndarray:
    """Each variable alone, then together."""
    alone = np.eye(count)
    if not count:
        return np.zeros((1, 0))
    if count > MOST_PAIRED:
        return np.vstack([alone, np.random.default_rng(0).choice([-1, 1], (RANDOM_LINES, count))])
    return np.vstack([alone, *(first + second for first, second in combinations(alone, 2))])


def _compare(solved: Solved, second: jets.Jet, lines: np.ndarray) -> dict[str, Comparison]:
    found, count = {}, len(solved.point)
    for (name, ours), row in zip(solved.sensitivities.items(), solved.weights, strict=True):
        value, slopes, bends = second.value @ row, second.first @ row, second.second @ row
        pairs = (
            (value, ours.value),
            (slopes, lines @ ours.gradient),
            (bends, np.sum(lines @ ours.hessian * lines, axis=1)),
        )
        first, middle, last = (_share(a - b, max(ours.size, np.max(abs(a)))) for a, b in pairs)
        skew = (ours.hessian - ours.hessian.T) * solved.scales * solved.scales[:, None]
        last = worst([last, _share(skew, ours.size)])
        gradient, diagonal = slopes[:count] / solved.scales, bends[:count] / solved.scales**2
        found[name] = Comparison(gradient, diagonal, (first, middle, last))
    return found


def _share(difference: Any, size: Any) -> float:
    return float(np.max(np.abs(difference), initial=0) / (np.max(np.abs(size), initial=0) or 1))


def _statics(solved: Solved, second: jets.Jet) -> Iterator[Check]:
    layout, forces = solved.layout, solved.response("force")
    loads = solved.given("load").reshape(layout.held.shape)
    spans = layout.spans(solved.given("position"))
    left = loads + solved.reactions
    for (first, last), span, force in zip(layout.ends, spans, forces, strict=True):
        left[first] += force * span / np.linalg.norm(span)
        left[last] -= force * span / np.linalg.norm(span)
    size = max(abs(forces).max(), abs(loads).max())
    yield close("joint equilibrium", _share(left, size), AGREEMENT, "a joint is out of balance")
    errors = [
        _share(solved.response(kind) - second.value[part], second.value[part])
        for kind, part in layout.responses.items()
    ]
    yield close("compatibility", np.max(errors), AGREEMENT, "the two methods differ")


def _formula_errors(solved: Solved, formulae: Formulae, closed: dict[str, Sum]) -> Iterator[float]:
    """The printed K, Q and their derivatives must give the numbers that were checked."""

    def numbers(*variables: Symbol) -> tuple[np.ndarray, np.ndarray]:
        found = formulae.derivative(*variables)
        rows = [
            [evaluate(e, formulae.values) for e in row] for row in (*found.stiffness, found.loads)
        ]
        return np.array(rows[:-1]), np.array(rows[-1])

    analysis, design = solved.analysis, solved.structure.design
    z, (stiffness, loads) = analysis.unknowns, numbers()
    force = max(abs(solved.response("force")).max(), abs(loads).max())
    yield _share(stiffness - analysis.stiffness.toarray(), stiffness)
    yield _share(loads - analysis.loads, force)
    for j, (name, scale) in enumerate(zip(design, solved.scales, strict=True)):
        stiffness, loads = numbers(name)
        ours = analysis.pseudo_loads.toarray()[:, j]
        yield _share((loads - stiffness @ z - ours) * scale, np.r_[force, ours * scale])
    for name, form in closed.items():
        found = solved.sensitivities[name]
        yield _share(evaluate(form, formulae.values) - found.value, found.size)
        slopes = [evaluate(formulae.rate(form, b), formulae.values) for b in design]
        yield _share((np.array(slopes) - found.gradient) * solved.scales, found.size)


def _response_errors(solved: Solved, formulae: Formulae, response: Response) -> Iterator[float]:
    pairs = (
        (response.displacements, solved.analysis.unknowns),
        (response.forces, solved.response("force")),
    )
    for forms, found in pairs:
        yield _share(np.array([evaluate(form, formulae.values) for form in forms]) - found, found)


def _optimum(solved: Solved, sized: Sized) -> Optimality:
    """The Karush-Kuhn-Tucker conditions, from the second method's values and slopes."""
    second = directly(solved, solved.values | sized.design, sized.variables, np.diag(sized.scales))
    weights, point = sized.programme.weights, np.array(list(sized.design.values())) / sized.scales
    return optimality(sized.programme, point, weights @ second.value, weights @ second.first.T)
