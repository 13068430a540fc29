"""What the pages print is true, and the figures are legible."""

import re
import sys
from functools import cache

import numpy as np
import pytest
from arm_files import arm_solution, file_text, library_outcome, random_text
from support import CASES, ROOT, outcome_of

from mechsolve.algebra.numeric import evaluate
from mechsolve.analyses.arms import rules
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.recursions import Recursion
from mechsolve.derive.arms import lagrange, propagation, working
from mechsolve.document import mathematics as m
from mechsolve.document.plain import plain
from mechsolve.document.steps import FalseStep
from mechsolve.figures import arms as figures
from mechsolve.figures.arms import diagrams
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.verify.arms.task import TaskSolution
from mechsolve.verify.reading import read

sys.path.append(str(ROOT / "tests" / "figures"))
from figure_faults import layout_faults
from figure_sets import fitted

ARMS = [(1, 2, "modified", False), (4, 3, "standard", False), (5, 3, "modified", True)]


def iterate(chain, keep):
    propagation.velocities(chain, keep)
    needed = propagation.resultants(chain, propagation.movements(chain, keep), keep)
    propagation.joint_loads(chain, needed, None, keep)


@pytest.fixture(scope="module", params=ARMS, ids=str)
def worked(request):
    """A page, its recursion in symbols, and the same steps in numbers."""
    page = ArmPage(arm_solution(random_text(*request.param)), [], 1, ["kinematics"], {})
    recursion, numbers = Recursion(page, short=True), {}
    iterate(recursion.chain, recursion.keep)
    recursion.finish()
    recursion.steps["acceleration", None] = -page.arm.gravity
    iterate(page.solution.now, lambda what, link, value: numbers.setdefault((what, link), value))
    return page, recursion, numbers


def test_named_components_stand_for_their_values(worked):
    page, recursion, numbers = worked

    for key, wanted in numbers.items():
        found = [read(page.formula(part), page.arm.instant).value for part in recursion.steps[key]]
        assert found == pytest.approx(list(wanted), abs=1e-10), key


def test_each_printed_rule_gives_the_vector_that_follows_it(worked):
    page, recursion, numbers = worked

    for (what, i), wanted in numbers.items():
        rule = rules.LinkRules(page, i, recursion.steps).rule(LinkVector(what))
        found = read(rule, page.arm.instant).value.ravel() if rule else np.zeros(3)
        assert found == pytest.approx(list(wanted), abs=1e-10), plain(rule)


def test_a_wrong_coriolis_factor_is_stopped_though_the_arm_never_meets_it(monkeypatch):
    link = {"joint": "prismatic", "coordinate": "x", "mass": 1}
    slide = file_text({"convention": "modified"}, [link])
    page = ArmPage(arm_solution(slide), [], 1, [], {})
    rules.general(page, [LinkVector.ACCELERATION])
    times = rules._times
    monkeypatch.setattr(rules, "_times", lambda a, b: times(m.of(3) if a == m.of(2) else a, b))

    with pytest.raises(FalseStep):
        rules.general(page, [LinkVector.ACCELERATION])


def doubled(record, field):
    return record._replace(**{field: getattr(record, field) * 2})


@pytest.mark.parametrize(
    ("name", "module", "function", "field"),
    [
        ("two-link-arm-of-boxes", lagrange, "link_energies", "speed_squared"),
        ("two-link-arm-of-boxes", lagrange, "derivatives", "momentum"),
        ("puma560", working, "energies_at", "kinetic"),
    ],
)
def test_a_wrong_energy_is_stopped(monkeypatch, name, module, function, field):
    outcome = puma() if name == "puma560" else library_outcome(name)
    right = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *of: [doubled(own, field) for own in right(*of)])

    with pytest.raises(FalseStep):
        outcome.brief(1)


def test_a_wrong_rank_is_stopped(monkeypatch):
    outcome = outcome_of(random_text(1, 2, find=["singularities"]))
    monkeypatch.setattr(TaskSolution, "rank_now", 1)

    with pytest.raises(FalseStep):
        outcome.brief(1)


@cache
def puma():
    return outcome_of(CASES / "arms" / "puma560.toml")


def test_no_label_touches_other_ink(worked):
    page, recursion, _ = worked
    drawing, steps = page.drawing, recursion.steps
    drawn = [figures.schematic_figure(drawing, True), figures.velocity_figure(drawing, steps)]
    drawn += [
        figures.acceleration_figure(drawing, steps),
        figures.free_body_figure(drawing, steps, 0),
    ]

    faults = [fault for figure in drawn for fault in layout_faults(fitted(figure))]

    assert [fault for fault in faults if "touches" in fault or "wide" in fault] == []


def test_an_arrow_points_along_the_component_that_labels_it(worked):
    page, recursion, _ = worked
    values = page.arm.instant
    for i in range(len(page.arm.links)):
        axes = page.drawing.pose.skeleton.frames[i][0]
        parts = [(k, part) for k, part in enumerate(recursion.steps["spin", i]) if part]
        arrows = diagrams.components(
            page.drawing, recursion.steps, LinkVector.ANGULAR_VELOCITY, i, np.zeros(3)
        )
        for (k, part), arrow in zip(parts, arrows, strict=True):
            (label,) = arrow.label(arrow.heading).members
            drawn = arrow.heading * read(label, values).value
            assert drawn == pytest.approx(axes[:, k] * evaluate(part, values))


def test_formulae_are_collected_as_a_textbook_writes_them():
    key = library_outcome("slewing-boom-with-friction").brief(1).key.replace(" ", "")

    assert r"M_{2}(L_{1}+L_{2}c_{2})^{2}" in key
    assert r"\eqref" not in key


def test_find_picks_the_sections_and_what_they_rest_on():
    def sections(name):
        return [section.name for section in library_outcome(name).render(1).sections][1:]

    assert sections("two-link-pushing") == ["kinematics", "differentiation", "statics"]
    assert sections("spherical-arm-from-its-axes") == ["kinematics", "axes", "singularities"]
    assert sections("cylinder-inertia") == ["inertia"]


def test_the_key_has_what_is_asked_and_the_statement_has_none_of_it():
    rendered = library_outcome("two-link-pushing").brief(1)

    assert r"-5.15\ \mathrm{N\,m}" in rendered.key
    assert "Jacobian" not in rendered.key
    assert "5.15" not in rendered.sections[0].tex


def test_a_six_joint_arms_dynamics_are_numbers_link_by_link():
    outcome = puma()
    sections = dict(outcome.render(1).sections[1:])

    assert {"name": "equations of motion", "level": "exact", "passed": True} in outcome.results[
        "checks"
    ]
    assert sections["newton-euler"].count(r"\begin{tabular}") == 4
    assert "torques" not in outcome.results["symbolic"]
    # A full page holds some 4000 characters of such TeX.
    text = re.sub(r"(?s)\\begin{tikzpicture}.*?\\end{tikzpicture}", "", "".join(sections.values()))
    assert len(text) < 40_000
