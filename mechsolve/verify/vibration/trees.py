"""The small motions of a planar tree: from Newton and Euler's equations, against Lagrange's."""

from collections.abc import Mapping

from sympy import Symbol

from mechsolve.algebra.sums import inside
from mechsolve.algebra.trig import is_wave
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.governing import governing, sliding_friction
from mechsolve.model.forces import Spring
from mechsolve.simulate.statics import FormulaStatics
from mechsolve.verify.vibration.slopes import check_linear
from mechsolve.verify.vibration.solution import (
    Solved,
    has_nonlinear_damping,
    requested,
    small_motions,
)


def of_tree(derivation: Derivation, start: Mapping[Symbol, float] | None) -> Solved | None:
    mechanism, relations = derivation.mechanism, derivation.newton_euler.relations
    if (request := requested(mechanism)) is None:
        return None
    dependent = {q: relations[q] for q in mechanism.dependent}
    statics = FormulaStatics(governing(derivation), request, dependent)
    sliding, lagrange = sliding_friction(derivation), derivation.lagrange.rows
    rows = [lagrange[q].equation.residual.subs(sliding) for q in mechanism.independent]
    return small_motions(
        statics,
        lambda about, _: check_linear(rows, mechanism.time_functions, about),
        start if mechanism.initial else None,
        has_nonlinear_damping(mechanism),
        "harmonic" in (mechanism.find or ()),
        further=not _models_small_turns(derivation),
        tree=derivation,
    )


def _models_small_turns(derivation: Derivation) -> bool:
    """A spring that keeps its direction on a lever makes far-off equilibria that are not real."""
    movement = derivation.newton_euler.movement
    springs = [
        f for f in derivation.mechanism.forces if isinstance(f, Spring) and f.along is not None
    ]
    return any(
        is_wave(atom) and inside(atom).has(derivation.mechanism.coordinates)
        for spring in springs
        for atom in spring.extension(movement).opened().atoms
    )
