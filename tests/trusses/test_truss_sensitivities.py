"""Trusses against closed forms, laws of scaling, and differences of a plain dense solution."""

import math
import random

import numpy as np
import pytest
from support import library_file, results_of

from mechsolve.numerics import jets
from mechsolve.numerics.trusses import adjoint

POUND = 0.45359237
# Central differences with this step are good to about its square.
STEP = 1e-4


def random_truss(seed, axes):
    """Each new node hangs on earlier ones, and every datum is a curved function of p, q and r."""
    rng = random.Random(seed)

    def formula(size):
        a, b = (round(rng.uniform(0.05, 0.2), 2) for _ in range(2))
        shape = rng.choice(["p*q", "sin(q*r)", "sqrt(p + r)", "s", "exp(-r)*p", "atan2(p, q)"])
        return f"{size}*one*(1 + {a}*{shape} + {b}*{rng.choice('pqr')})"

    count = axes + 3
    nodes = [[formula(round(rng.uniform(-3, 3), 2)) for _ in range(axes)] for _ in range(count)]
    ends = [(i, j) for j in range(axes, count) for i in rng.sample(range(j), min(j, axes + j % 2))]
    members = [(i, j, formula(1e-3), formula(2e11), formula(7800)) for i, j in ends]
    loads = {j: [formula(rng.choice([-4e3, 7e3])) for _ in range(axes)] for j in (axes, count - 1)}
    return nodes, members, loads


def as_file(nodes, members, loads):
    lines = ['kind = "structure"', 'design = ["p", "q", "r"]', "[parameters]"]
    lines += ["one = 1", "p = 1.1", "q = 0.7", "r = 0.9", 's = "p^2/q"', "[nodes]"]
    lines += [f"n{i} = {at}" for i, at in enumerate(nodes)]
    lines += ["[supports]", *(f'n{i} = "pin"' for i in range(len(nodes[0])))]
    lines += ["[loads]", *(f"n{i} = {load}" for i, load in loads.items()), "[members]"]
    lines += [
        f'm{k} = {{ between = ["n{i}", "n{j}"], area = "{a}", modulus = "{e}", density = "{d}" }}'
        for k, (i, j, a, e, d) in enumerate(members)
    ]
    lines += ["[measures]", f'move = {{ displacement = "n{len(nodes) - 1}", direction = "-y" }}']
    lines += ['stress = { stress = "m1" }', 'force = { force = "m2" }']
    return "\n".join(
        lines + [f"{k} = {{ {k} = true }}" for k in ("compliance", "weight", "volume")]
    )


def dense_measures(nodes, members, loads, design):
    names = (
        vars(math)
        | dict(zip("pqr", design, strict=True))
        | {"one": 1, "s": design[0] ** 2 / design[1]}
    )
    value = np.vectorize(lambda text: eval(text, names))
    at = value(nodes)
    force, stretches = np.zeros(at.shape), np.zeros((len(members), *at.shape))
    for node, load in loads.items():
        force[node] = value(load)
    area, modulus, density = value([member[2:] for member in members]).T
    length = np.array([np.linalg.norm(at[j] - at[i]) for i, j, *_ in members])
    for row, (i, j, *_), size in zip(stretches, members, length, strict=True):
        row[j], row[i] = (at[j] - at[i]) / size, (at[i] - at[j]) / size
    axes = at.shape[1]
    c, q = stretches[:, axes:].reshape(len(members), -1), force[axes:].ravel()
    z = np.linalg.solve(c.T * (modulus * area / length) @ c, q)
    stress, volume = modulus * (c @ z) / length, area * length
    return np.array(
        [-z[1 - axes], stress[1], (stress * area)[2], q @ z, density @ volume, sum(volume)]
    )


@pytest.mark.parametrize(("seed", "axes"), [(0, 2), (1, 2), (2, 3), (3, 3)])
def test_derivatives_match_differences_of_a_dense_solution(seed, axes):
    truss, here, steps = random_truss(seed, axes), np.array([1.1, 0.7, 0.9]), STEP * np.eye(3)

    found = list(results_of(as_file(*truss))["measures"].values())

    def slopes(point):
        pairs = [
            (dense_measures(*truss, point + h), dense_measures(*truss, point - h)) for h in steps
        ]
        return np.array([(up - down) / (2 * STEP) for up, down in pairs])

    bends = np.array([(slopes(here + h) - slopes(here - h)) / (2 * STEP) for h in steps])
    for index, measure in enumerate(found):
        assert measure["value"] == pytest.approx(dense_measures(*truss, here)[index], rel=1e-9)
        for key, wanted in (("gradient", slopes(here)[:, index]), ("hessian", bends[..., index])):
            assert np.array(measure[key]) == pytest.approx(wanted, abs=1e-4 * abs(wanted).max())


def test_a_displacement_is_homogeneous_of_degree_minus_one_in_the_areas():
    tip = results_of(library_file("ten-bar-truss"))["measures"]["tip"]

    areas = np.full(10, 10 * 0.0254**2)
    assert areas @ tip["gradient"] == pytest.approx(-tip["value"])
    assert areas @ tip["hessian"] == pytest.approx(-2 * np.array(tip["gradient"]))


def test_one_factorisation_serves_every_gradient_and_hessian(monkeypatch):
    calls, factorise = [], adjoint.splu
    monkeypatch.setattr(adjoint, "splu", lambda matrix: calls.append(1) or factorise(matrix))

    results_of(library_file("ten-bar-truss"))

    assert len(calls) == 1


def test_a_bound_is_the_measure_over_its_limit_less_one():
    leg = results_of(library_file("tripod"))["measures"]["leg"]

    assert leg["bounds"]["min"]["value"] == pytest.approx(-leg["value"] / 40e6 - 1)
    assert leg["bounds"]["max"]["hessian"] == pytest.approx(np.array(leg["hessian"]) / 40e6)


def test_sizing_finds_both_published_optima_and_hessians_shorten_sqp():
    sizing = results_of(library_file("ten-bar-stiffness-sizing"))["sizing"]

    assert np.array(sizing["local_optima"]) / POUND == pytest.approx([5060.85, 5076.67], abs=0.005)
    assert all(run["converged"] for run in sizing["runs"].values())
    assert 2 * sizing["runs"]["sqp-hessian"]["iterations"] < sizing["runs"]["sqp"]["iterations"]


def test_the_lightest_two_bar_truss_is_fully_stressed_at_45_degrees():
    sizing = results_of("""
        kind = "structure"
        design = ["h", "A"]
        parameters = { h = "3 m", A = "5 cm^2" }
        nodes = { a = ["-2 m", 0], b = ["2 m", 0], top = [0, "h"] }
        supports = { a = "pin", b = "pin" }
        loads = { top = [0, "-50 kN"] }
        defaults = { area = "A", modulus = "200 GPa" }
        members = { left = { between = ["a", "top"] }, right = { between = ["b", "top"] } }
        [sizing]
        stress = "100 MPa"
        lower = { h = "0.5 m", A = "1 mm^2" }
    """)["sizing"]

    assert sizing["design"] == pytest.approx({"h": 2, "A": 50e3 / math.sqrt(2) / 100e6}, rel=1e-5)
    assert sizing["active"] == ["stress.left.min", "stress.right.min"]


@pytest.mark.parametrize(
    "name", ["sin", "cos", "tan", "tanh", "exp", "log", "sqrt", "asin", "acos", "atan"]
)
def test_a_jet_carries_the_derivatives_of_a_function(name):
    low, middle, high = (getattr(math, name)((0.6 + h) ** 2) for h in (-STEP, 0, STEP))

    found = getattr(jets, name)(jets.Jet(0.6, 1.0) ** 2)

    assert found.first == pytest.approx((high - low) / (2 * STEP), rel=1e-6)
    assert found.second == pytest.approx((high - 2 * middle + low) / STEP**2, rel=1e-5)
