"""The recursion against Lagrange's equations, and against answers known in closed form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from random_trees import random_tree

from mechsolve.numerics.tape import Tape
from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees.forward import base_state, forward_dynamics
from mechsolve.numerics.trees.recursion import recurse
from mechsolve.numerics.trees.tree import BASE, BaseState, Body, Link, Tree
from mechsolve.numerics.trees.unroll import unroll

X, Y, Z = EYE = np.eye(3)
# Both sides are exact but for rounding, which these well-conditioned trees magnify little.
ROUNDING = {"rtol": 1e-9, "atol": 1e-9}


def lagranges_efforts(tree, q, rates, accelerations):
    inertial = lagrange.mass_matrix(tree, q) @ accelerations
    return inertial + lagrange.velocity_terms(tree, q, rates) + lagrange.gravity_terms(tree, q)


@pytest.mark.parametrize("seed", range(12))
def test_the_recursion_satisfies_lagranges_equations_whichever_joints_are_driven(seed):
    rng, size = np.random.default_rng(seed), 1 + seed
    tree, (q, rates, given) = random_tree(seed, size), rng.normal(size=(3, size))
    for driven in ([], range(0, size, 2), range(size)):
        found = recurse(tree, q, rates, given, driven)
        kept = [(found.accelerations if j in driven else found.efforts)[j] for j in range(size)]
        assert kept == list(given)
        wanted = lagranges_efforts(tree, q, rates, found.accelerations)
        assert_allclose(found.efforts, wanted, **ROUNDING)


@pytest.mark.parametrize("seed", range(6))
def test_a_free_base_moves_as_one_on_six_joints_without_efforts(seed):
    rng = np.random.default_rng(seed)
    tree, (q, rates, given) = random_tree(seed, 5, free=True), rng.normal(size=(3, 5))
    base = base_state(rng.normal(size=13))
    found = recurse(tree, q, rates, given, [1], base)
    a, b, c = base.spin
    gimbals = found.Y_dots[BASE] - [0, 0, 0, b * c, -a * c, a * b]
    wanted = lagranges_efforts(
        tree.on_gimbals(base),
        np.append(q, np.zeros(6)),
        np.concatenate([rates, base.velocity, base.spin]),
        np.append(found.accelerations, gimbals),
    )
    assert_allclose(np.append(found.efforts, np.zeros(6)), wanted, **ROUNDING)


def test_a_rod_released_level_starts_at_three_g_over_two_lengths():
    rod = Body(2.0, X * 0.4, np.diag([0, 1, 1]) * 2.0 * 0.8**2 / 12)
    tree = Tree((Link(BASE, False, EYE, 0 * X, Z, rod),), -9.81 * Y)
    assert forward_dynamics(tree)(0.0, 0.0, 0.0) == pytest.approx([-1.5 * 9.81 / 0.8])


def test_a_lone_free_body_obeys_eulers_equations():
    tree = Tree((), -9.81 * Z, Body(3.0, X, np.diag([1.0, 2.0, 4.0])))
    nothing = np.zeros(0)
    found = recurse(tree, nothing, nothing, nothing, (), BaseState(X, EYE, Y, X + 2 * Y + 3 * Z))
    assert_allclose(
        found.Y_dots[BASE], [0, 0, -9.81, (2 - 4) * 6, (4 - 1) * 3 / 2, (1 - 2) * 2 / 4]
    )


@pytest.mark.parametrize("free", [False, True])
def test_the_generated_function_is_the_recursion(free):
    rng, driven = np.random.default_rng(3), [0, 4]
    tree, state, rest = random_tree(3, 9, free), rng.normal(size=(3, 9)), rng.normal(size=13 * free)
    found = recurse(tree, *state, driven, base_state(rest) if free else None)
    quick = forward_dynamics(tree, driven)(*state.ravel(), *rest)
    wanted = np.where(np.isin(range(9), driven), found.efforts, found.accelerations)
    assert_allclose(quick[:9], wanted, **ROUNDING)
    if free:
        assert_allclose(quick[-6:], found.Y_dots[BASE], **ROUNDING)


def test_unrolling_keeps_signs_constants_and_long_chains():
    def function(numbers):
        a, b = numbers
        chain = a
        for _ in range(500):
            chain = chain * 0.5 - b
        return np.array(
            [
                a - b,
                b - a,
                a - a,
                -a / -b,
                2 - np.sin(-a),
                np.cos(-b) * -1,
                0 / a,
                -3.0,
                a,
                chain,
            ]
        )

    unrolled = unroll(lambda numbers, run: run(function, numbers), 2)
    assert_allclose(unrolled(0.3, -1.7), function([0.3, -1.7]), rtol=1e-14)


def test_like_links_share_their_generated_code(monkeypatch):
    def compiled(size):
        links = [Link(j - 1, False, EYE, 0.3 * X, Z, Body(j + 2.0, 0.2 * X)) for j in range(size)]
        tree, state = Tree(tuple(links), -9.81 * Y), np.random.default_rng(0).normal(size=(3, size))
        calls.clear()
        found = forward_dynamics(tree)(*state.ravel())
        assert_allclose(found, recurse(tree, *state).accelerations, **ROUNDING)
        return len(calls)

    calls, sound = [], Tape.compile
    monkeypatch.setattr(Tape, "compile", lambda *given: calls.append(1) or sound(*given))
    assert compiled(60) == compiled(20)


def test_kinetic_energy_is_the_quadratic_form_of_the_mass_matrix():
    tree, (q, rates) = random_tree(5, 7), np.random.default_rng(5).normal(size=(2, 4, 7))
    wanted = np.einsum("ti,tij,tj->t", rates, lagrange.mass_matrix(tree, q), rates) / 2
    assert_allclose(lagrange.kinetic_energy(tree, q, rates), wanted, **ROUNDING)


def test_links_in_a_loop_are_refused():
    links = tuple(Link(parent, False, EYE, X, Z, Body()) for parent in (BASE, 2, 1))
    with pytest.raises(ValueError, match="tree"):
        _ = Tree(links, Z).outward
