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
from mechsolve.derive.trusses.closed_forms import ClosedForms
from mechsolve.derive.trusses.formulae import Formulae, Response
from mechsolve.numerics import jets
from mechsolve.numerics.trusses.sizing import FEASIBLE, STATIONARY, Optimality, optimality
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.simulate.trusses.sizing import Sized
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


def check_numbers(solved: Solved) -> tuple[dict[str, Comparison], list[Check]]:
    design = solved.structure.design
    lines = _lines(len(design)) * solved.scales
    second = directly(solved, solved.values, design, lines)
    comparisons, checks = _compare(solved, second, lines), list(_statics(solved, second))
    for order, name in enumerate(("measures", "gradients", "hessians")):
        if comparisons and (design or not order):
            error = np.max([found.errors[order] for found in comparisons.values()])
            checks.append(close(name, error, AGREEMENT, "the two methods differ"))
    return comparisons, checks


def check_formulae(solved: Solved, closed: ClosedForms) -> list[Check]:
    errors = []
    if closed.joints and (forces := closed.joints.forces):
        gaps = [evaluate(form, solved.values) - solved.force_of(of) for of, form in forces.items()]
        errors.append(_share(gaps, solved.response("force")))
    if closed.formulae:
        errors += _formula_errors(solved, closed.formulae, closed.measures)
        if closed.response:
            errors += _response_errors(solved, closed.formulae, closed.response)
    if not errors:
        return []
    return [close("formulae", np.max(errors), AGREEMENT, "symbols and numbers differ")]


def check_optimum(solved: Solved, sized: Sized) -> tuple[Optimality, list[Check]]:
    """The Karush-Kuhn-Tucker conditions, from the second method's values and slopes."""
    second = directly(solved, solved.values | sized.design, sized.variables, np.diag(sized.scales))
    weights, point = sized.programme.weights, np.array(list(sized.design.values())) / sized.scales
    found = optimality(sized.programme, point, weights @ second.value, weights @ second.first.T)
    return found, [
        close("sized truss is feasible", found.violation, FEASIBLE, "a bound is passed"),
        close("sized truss is stationary", found.residual, STATIONARY, "it can improve"),
    ]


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
