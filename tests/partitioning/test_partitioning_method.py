"""The method itself: pivoting, repartitions, singular poses, and the published numbers."""

import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from support import CASES, library_file, mechanism_of

from mechsolve.algebra.sums import symbol
from mechsolve.model.faults import Fault
from mechsolve.numerics.partitioning import integration
from mechsolve.numerics.partitioning.pivoting import eliminate
from mechsolve.numerics.partitioning.unrolled import Unrolled
from mechsolve.simulate import integrate
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.history import constraint_error, repartitions, singular_times


def run_of(problem, duration=None):
    mechanism = mechanism_of(problem)
    settings = mechanism.simulation
    return Engine(mechanism).run(duration or settings.duration, settings.tolerance)


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_elimination_finds_the_rank_and_a_regular_block(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 9, 2)
    rank = rng.integers(1, min(height, width) + 1)
    matrix = rng.normal(size=(height, rank)) @ rng.normal(size=(rank, width))

    elimination = eliminate(matrix)
    rows, dependent, independent = elimination.partition(elimination.rank)

    assert elimination.rank == rank
    assert sorted(dependent + independent) == list(range(width))
    assert np.linalg.matrix_rank(matrix[np.ix_(rows, dependent)]) == rank
    assert abs(matrix[elimination.rows[0], elimination.columns[0]]) == abs(matrix).max()


def test_the_squeezer_has_the_published_angles_to_seven_digits():
    published = json.loads((CASES / "loops" / "andrews-squeezer.expected.json").read_text())

    run = run_of(library_file("andrews-squeezer"))

    end = run.at(0.03).values
    for name, value in published["final"].items():
        if not name.endswith("_dot"):
            assert end[symbol(name)] == pytest.approx(value, rel=5e-8), name
    assert constraint_error(run) < 1e-9


def test_the_double_four_bar_passes_ten_singular_poses_and_keeps_its_energy():
    # As one parallelogram it is a pendulum: 3 θ'' = −3.5 g cos θ.
    pendulum = solve_ivp(
        lambda _, y: [y[1], -3.5 * 9.81 / 3 * math.cos(y[0])],
        (0, 10),
        [math.pi / 2, -1],
        "DOP853",
        events=lambda _, y: math.sin(y[0]),
        rtol=1e-12,
        atol=1e-12,
    )

    run = run_of(library_file("double-four-bar"))

    assert len(singular_times(run)) == 10
    assert singular_times(run) == pytest.approx(pendulum.t_events[0], abs=1e-5)
    assert run.at(10).values[symbol("theta_3")] == pytest.approx(pendulum.y[0, -1], abs=1e-5)
    assert run.drift < 1e-4
    assert constraint_error(run) < 1e-9


def test_a_linkage_with_no_crank_is_partitioned_again_and_again():
    run = run_of(library_file("swinging-triple-rocker"))

    assert len([change.time for change in repartitions(run)]) >= 4
    for time, *_ in repartitions(run):
        before, after = run.at(time - 1e-9), run.at(time + 1e-9)
        assert before.kinematics.partition.independent != after.kinematics.partition.independent
        assert after.pose.speeds == pytest.approx(before.pose.speeds, abs=1e-5)
    assert run.drift < 1e-6


def test_without_repartitions_that_linkage_cannot_go_on(monkeypatch):
    monkeypatch.setattr(integration.Chart, "_repartitioned", lambda self, pose: None)
    monkeypatch.setattr(integrate, "MAX_EVALUATIONS", 5000)

    with pytest.raises(Fault):
        run_of(library_file("swinging-triple-rocker"))


@pytest.mark.parametrize("name", ["andrews-squeezer", "tracked-vehicle"])
def test_influence_coefficients_are_the_slopes_of_the_assembled_position(name):
    start = Engine(mechanism_of(library_file(name))).start
    kinematics, pose, step = start.kinematics, start.pose, 1e-6

    for column, nudge in enumerate(step * np.eye(kinematics.freedoms, len(pose.state))):
        ahead, behind = (kinematics.follow(pose, 0, pose.state + s * nudge).q for s in (1, -1))
        assert (ahead - behind) / (2 * step) == pytest.approx(pose.tangent[:, column], abs=1e-7)


@pytest.mark.parametrize(("name", "span"), [("andrews-squeezer", 0.01), ("tracked-vehicle", 0.05)])
def test_the_generated_code_and_lapack_give_one_motion(name, span, monkeypatch):
    quick = run_of(library_file(name), span).at(span).pose
    monkeypatch.setattr(Unrolled, "suits", lambda kinematics: False)

    careful = run_of(library_file(name), span).at(span).pose

    assert quick.q == pytest.approx(careful.q, abs=1e-6)


def test_a_loop_that_is_driven_past_its_reach_locks_where_its_links_line_up():
    text = library_file("andrews-squeezer").read_text().replace('independent = ["beta"]', "")
    text = text.partition("[initial]")[0] + '[motion]\ngamma = "0.4 - 30*t"\n[initial]\n'
    text += "beta = 1\nTheta = -1\nPhi = 0.2\ndelta = 0.5\nOmega = -0.2\nepsilon = 1.2"

    with pytest.raises(Fault, match=r"crank-coupler.* locks at t = 0.01.*Theta = -180 deg"):
        Engine(mechanism_of(text)).run(0.03)


@pytest.mark.parametrize("speed", [0.7, 5, -31])
def test_a_driven_parallelogram_is_not_taken_for_locked_at_its_change_points(speed):
    text = library_file("double-four-bar").read_text().replace('independent = ["theta_1"]', "")
    text = text.partition("[initial]")[0] + f'[motion]\ntheta_1 = "1 + {speed}*t"\n'
    engine = Engine(mechanism_of(text + "[initial]\ntheta_2 = 1\ntheta_3 = 1"))

    run = engine.run(math.tau / abs(speed))

    end = run.at(run.duration).values
    assert len(singular_times(run)) == 2
    assert end[symbol("theta_3")] == pytest.approx(end[symbol("theta_1")])
