"""A fault in any part of a linkage's working must keep it from being published."""

from dataclasses import replace

import pytest
from sample_linkages import changed, solved
from spoiling import coriolis, each_load, field, negated, spoil
from support import messages, outcome_of

from mechsolve.algebra.sums import symbol
from mechsolve.derive.loops import stages
from mechsolve.derive.loops.derivation import analyse
from mechsolve.derive.newton_euler import movement
from mechsolve.model.constraints import LinkConstraint, SlotConstraint
from mechsolve.model.constraints.pin import PinAlong
from mechsolve.simulate.loops import centres
from mechsolve.simulate.loops.instants import Solver
from mechsolve.verify.loops import numeric
from mechsolve.verify.loops.gate import check_equivalent, check_reduction, compare_on
from mechsolve.verify.loops.manifold import Manifold

PIN, SLOT, LINK = "quick-return", "scotch-yoke", "flywheel-and-piston"


def frame(name):
    return lambda travel: travel._replace(frame=field(name)(travel.frame))


def last_load(loads):
    return [*loads[:-1], loads[-1].reversed()]


def failures(sound):
    """Derives the linkage again, at the pose of a sound solution."""
    manifold = Manifold(Solver(analyse(sound.analysis.linkage)), sound.manifold.start)
    return {check.name for check in compare_on(manifold) if not check.passed}


@pytest.mark.parametrize(
    ("problem", "owner", "method", "change", "caught_by"),
    [
        (PIN, PinAlong, "violation", negated, "equations of motion"),
        (PIN, PinAlong, "loads", each_load, "equations of motion"),
        (PIN, PinAlong, "loads", last_load, "equations of motion"),
        (PIN, movement.Leg, "acceleration_terms", coriolis, "loop equations"),
        (SLOT, SlotConstraint, "violation", negated, "equations of motion"),
        (SLOT, SlotConstraint, "loads", each_load, "equations of motion"),
        (SLOT, SlotConstraint, "loads", last_load, "equations of motion"),
        ("geneva-wheel", SlotConstraint, "bridge", field("velocity"), "loop equations"),
        ("geneva-wheel", SlotConstraint, "bridge", frame("alpha"), "loop equations"),
        (LINK, LinkConstraint, "violation", negated, "equations of motion"),
        (LINK, LinkConstraint, "loads", each_load, "equations of motion"),
        (LINK, LinkConstraint, "loads", last_load, "equations of motion"),
        (LINK, LinkConstraint, "bridge", frame("omega"), "solved loops"),
        (SLOT, stages, "_cramer", lambda own: list(map(field("numerator"), own)), "solved loops"),
        (LINK, stages, "_balanced", lambda e: replace(e, rhs=-e.rhs), "solved loops"),
    ],
)
def test_a_flipped_sign_in_either_face_is_caught(
    problem, owner, method, change, caught_by, monkeypatch
):
    sound = solved(problem)
    spoil(monkeypatch, owner, method, change)

    assert caught_by in failures(sound)


@pytest.mark.parametrize("problem", [PIN, SLOT, LINK])
def test_without_a_fault_the_same_comparison_passes(problem):
    assert failures(solved(problem)) == set()


def test_a_wrong_equation_without_multipliers_is_caught():
    sound = solved("sliding-ladder")
    ((q, equation),) = sound.reduction.equations.items()

    for part in (
        {"equations": {q: replace(equation, lhs=equation.lhs * 2)}},
        {"accelerations": {q: -sound.reduction.accelerations[q]}},
    ):
        assert not check_reduction(replace(sound.reduction, **part), sound.manifold).passed


@pytest.mark.parametrize("part", ["inertia", "force"])
def test_a_wrong_equivalent_inertia_or_torque_is_caught(part):
    sound = solved(LINK)
    wrong = replace(sound.equivalent, **{part: getattr(sound.equivalent, part) * 2})

    assert not check_equivalent(wrong, sound.manifold).passed


def test_a_term_left_out_of_the_virtual_work_is_caught():
    ((q, work),) = solved(PIN).works.items()
    least = min((s for s in work.shares if abs(s.value) > 1e-9), key=lambda s: abs(s.value))
    short = work._replace(shares=[share for share in work.shares if share is not least])

    assert not numeric.check_work(short, work.drive, q.name, 100).passed


def test_a_misplaced_instant_centre_is_caught(monkeypatch):
    sound = solved(PIN)
    spoil(monkeypatch, centres.Centres, "_by_inspection", lambda point: point + 1e-4)

    assert not numeric.check_centres(centres.Centres(sound.analysis, sound.centres.values)).passed


@pytest.mark.parametrize("name", list(map(symbol, ["s_dot", "phi_ddot", "tau", "H_C"])), ids=str)
def test_a_number_that_the_cartesian_engine_does_not_confirm_is_caught(name):
    sound = solved(PIN)
    values = sound.start.values
    wrong = replace(sound.start, values=values | {name: values[name] * 1.0001})

    assert not numeric.check_instant("", sound.analysis, wrong, sound.engine.start).passed


def test_a_mismatch_is_not_published(monkeypatch):
    spoil(monkeypatch, SlotConstraint, "loads", each_load)

    outcome = outcome_of(changed(SLOT))

    assert (outcome.status, outcome.render, outcome.results["verified"]) == (1, None, False)
    assert "in the equation of x, Newton-Euler less Lagrange is" in messages(outcome)


def test_an_answer_that_holds_only_at_the_given_pose_is_wrong():
    """At 45° the sine and the cosine are equal, so only other poses can tell them apart."""
    text = changed(
        SLOT, "35 deg", "45 deg", "\n\n[parameters]", '\nfind = ["position"]\n[parameters]'
    )
    answers = '[answers]\nx = "r*sin(theta)"\nx_dot = "-r*omega*sin(theta)"'

    outcome = outcome_of(text + answers)

    assert (outcome.status, outcome.results["answers"]) == (1, {"x": False, "x_dot": True})
