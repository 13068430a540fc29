"""What the pages print is true, and the figures are legible."""

import re
import sys
from itertools import product

import numpy as np
import pytest
from arm_files import arm_solution, library_outcome, random_text
from support import CASES, ROOT, outcome_of

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.derive.arms import propagation
from mechsolve.figures import arms as figures
from mechsolve.figures.arms import diagrams
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.render.arms.notation import in_frame, link_vector, position, rotation
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.arms.recursions import Recursion
from mechsolve.render.arms.rules import Rules
from mechsolve.render.tex.printer import unmarked
from mechsolve.verify.reading import read

sys.path.append(str(ROOT / "tests" / "figures"))
from figure_faults import layout_faults
from figure_sets import fitted

STEPS = ("spin", "spin_rate", "acceleration", "centre", "resultant", "couple", "force", "moment")
ARMS = [(1, 2, "modified", False), (4, 3, "standard", False), (5, 3, "modified", True)]


def iterate(chain, keep):
    propagation.velocities(chain, keep)
    needed = propagation.resultants(chain, propagation.movements(chain, keep), keep)
    propagation.joint_loads(chain, needed, None, keep)


@pytest.fixture(scope="module", params=ARMS, ids=str)
def worked(request):
    """A page, its recursion in symbols, and the same steps in numbers."""
    page = ArmPage(arm_solution(random_text(*request.param)), [], 1, ["kinematics"])
    recursion, numbers = Recursion(page, short=True), {}
    iterate(recursion.chain, recursion.keep)
    recursion.finish()
    recursion.steps["acceleration", None] = -page.arm.gravity
    iterate(page.solution.now, lambda what, link, value: numbers.setdefault((what, link), value))
    return page, recursion, numbers


def test_named_components_stand_for_their_values(worked):
    page, recursion, numbers = worked
    names = recursion._working.names
    values = page.arm.instant | {s: numbers[what, i][k] for s, (what, i, k) in names.items()}

    for key, wanted in numbers.items():
        found = [evaluate(page._collector.collected(part), values) for part in recursion.steps[key]]
        assert found == pytest.approx(list(wanted), abs=1e-10), key


class Operand:
    """A printed rule is read as Python: side by side is **, and a cross is *."""

    def __init__(self, value):
        self.value = np.array(value, dtype=float)

    def __add__(self, other):
        return Operand(self.value + other.value)

    def __mul__(self, other):
        return Operand(np.cross(self.value, other.value))

    def __pow__(self, other):
        return Operand(np.dot(self.value, other.value))


def meanings(page, numbers):
    chain, found = page.solution.now, {"2": 2}
    found[link_vector("acceleration", "0")] = list(-chain.gravity)
    found |= {link_vector(what, str(i + 1)): list(value) for (what, i), value in numbers.items()}
    for i, link in enumerate(chain.members):
        own, parent, q = str(i + 1), page.frame(link.parent), page.arm.links[i].coordinate
        turn = np.array([list(row) for row in link.placement.rotation])
        found |= {
            rotation(parent, own): turn,
            rotation(own, parent): turn.T,
            position(parent, own): list(link.placement.origin),
            position(own, f"C_{{{own}}}"): list(link.com),
            in_frame(own, rf"\mathbf{{r}}_{{{own}}}"): turn.T @ list(link.placement.origin),
            rf"\mathbf{{I}}_{{{own}}}": [list(row) for row in link.inertia],
            Rules(page, i).axis: list(link.axis),
            page.tex(dot(q)): link.rate,
            page.tex(ddot(q)): link.acceleration,
            page.tex(page.arm.links[i].mass): link.mass,
        }
    return found


def test_each_printed_rule_gives_the_vector_that_follows_it(worked):
    page, recursion, numbers = worked
    known = meanings(page, numbers)
    names = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
    operands = [Operand(value) for value in known.values()]

    for what, i in product((*STEPS, "velocity"), range(len(page.arm.links))):
        rule = unmarked(Rules(page, i, recursion.steps)[what])
        code = names.sub(lambda name: f"v[{list(known).index(name.group())}]", rule)
        code = re.sub(r"\\big[lr]", "", code).replace(r"\,", "**").replace(r"\times", "*")
        found = eval(code, {"v": operands}).value if code else np.zeros(3)
        assert found == pytest.approx(list(numbers[what, i]), abs=1e-10), rule


def test_no_label_touches_other_ink(worked):
    page, recursion, _ = worked
    drawing, steps = page.new.drawing, recursion.steps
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
        axes = page.new.drawing.pose.skeleton.frames[i][0]
        parts = [(k, part) for k, part in enumerate(recursion.steps["spin", i]) if part]
        arrows = diagrams.components(
            page.new.drawing, recursion.steps, LinkVector.ANGULAR_VELOCITY, i, np.zeros(3)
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
    outcome = outcome_of(CASES / "arms" / "puma560.toml")
    sections = dict(outcome.render(1).sections[1:])

    assert {"name": "equations of motion", "level": "exact", "passed": True} in outcome.results[
        "checks"
    ]
    assert sections["newton-euler"].count(r"\begin{tabular}") == 4
    assert "torques" not in outcome.results["symbolic"]
    # A full page holds some 4000 characters of such TeX.
    assert len("".join(sections.values())) < 40_000
