"""A fault in the engine must keep a numeric solution from being published."""

from dataclasses import replace

import numpy as np
import pytest
from large_mechanisms import BELT, WHEEL, chain, failed_checks
from spoiling import spoil
from support import library_file, messages, outcome_of, results_of

from mechsolve.model.forces import Spring
from mechsolve.numerics.partitioning import integration
from mechsolve.simulate.partitioned import loads, model, snapshot, statics, wheels
from mechsolve.simulate.partitioned.frames import Frames

SQUEEZER = library_file("andrews-squeezer").read_text().replace('"0.03 s"', '"0.004 s"')
ROLLING = WHEEL + 'profile = "0.1*x"\nfriction = 0.5\nslip = 0.2\n[initial]\ny = 0.25\nx_dot = 1'
TWISTED = BELT + "[initial]\nalpha = 0.1"
ROUGH = library_file("block-on-rough-incline")


FAULTS = {
    "a spring too stiff": (
        SQUEEZER,
        loads.Loads,
        "_elastic",
        lambda f: f * 1.00001,
        "equations of motion",
    ),
    "a lever arm too long": (SQUEEZER, Frames, "arm", lambda arm: arm * 1.00001, "kinematics"),
    "multipliers too large": (
        SQUEEZER,
        snapshot,
        "multipliers",
        lambda m: m * 1.00001,
        "reactions",
    ),
    "no centripetal terms": (
        SQUEEZER,
        model.Model,
        "multibody",
        lambda system: replace(system, bias=lambda *state: [0.0] * len(system.constant)),
        "kinematics",
    ),
    "a careless integrator": (
        SQUEEZER,
        integration,
        "tolerances",
        lambda limits: (1e-3, limits[1] * 1e9, limits[2]),
        "energy balance",
    ),
    "a tilted contact normal": (
        ROLLING,
        wheels,
        "clearance",
        lambda gap: gap.turned(1e-4),
        "equations of motion",
    ),
    "a track that stretches too much": (
        TWISTED,
        wheels,
        "spans",
        lambda spans: [span._replace(stretch=span.stretch * 1.0001) for span in spans],
        "equations of motion",
    ),
    "too much friction": (
        ROUGH,
        model.Model,
        "_sliders",
        lambda sliders: replace(sliders, mu_kinetic=sliders.mu_kinetic * 1.001),
        "friction",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_its_check(fault, monkeypatch):
    problem, owner, name, change, check = FAULTS[fault]
    assert failed_checks(problem) == set()

    spoil(monkeypatch, owner, name, change)

    assert check in failed_checks(problem)


def test_a_wrong_linear_stiffness_withholds_the_pages(monkeypatch):
    spoil(monkeypatch, statics, "central_slopes", lambda slopes: slopes * 1.001)

    outcome = outcome_of(chain(12) + "[linearize]\nabout = {}")

    assert outcome.status == 1 and '"linearisation" failed' in messages(outcome)


def test_a_fault_in_the_second_route_withholds_the_pages_too(monkeypatch):
    spoil(monkeypatch, Spring, "potential", lambda energy: -energy)

    outcome = outcome_of(SQUEEZER)

    assert (outcome.status, outcome.render, outcome.results["verified"]) == (1, None, False)


def test_an_answer_that_hangs_on_the_tolerance_is_not_published():
    text = chain(3, 'find = [{ value = "theta_3", when = { t = 4 } }]')
    text += "[initial]\ntheta_1 = 3\ntheta_2 = 2\n[simulation]\nduration = 4\ntolerance = 1e-5"

    assert "question 1" in failed_checks(text)


def test_a_long_chain_has_the_frequencies_of_laguerres_zeros():
    results = results_of(chain(12) + "[linearize]\nabout = {}")

    zeros = np.polynomial.laguerre.laggauss(12)[0]
    assert {check["level"] for check in results["checks"]} == {"numeric"}
    assert results["natural_frequencies"] == pytest.approx(np.sqrt(9.81 / 0.1 * zeros), rel=1e-6)
    assert results["reactions"]["link_1"] == pytest.approx([0, 12 * 0.2 * 9.81])


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (1.02, 1)])
def test_the_authors_answer_is_marked(factor, status):
    answer = f'[answers]\ninitial.alpha_ddot = "{-1000 * factor:.1f} rad/s^2"'

    outcome = outcome_of(f"{TWISTED}\n{answer}")

    assert outcome.status == status, messages(outcome)
