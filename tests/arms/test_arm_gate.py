"""A fault in either derivation stops an arm, and the two conventions describe the same arms."""

import numpy as np
import pytest
from arm_files import file_text, random_arm, random_text, without_answers
from support import outcome_of, results_of

from mechsolve.algebra.spatial import Placement
from mechsolve.derive.arms import cartesian, energies, inertia, propagation, singularities, task
from mechsolve.derive.arms import transfers as carrying
from mechsolve.derive.arms.isotropy import Isotropy

BOOM = "slewing-boom-with-friction"


def no_centripetal(original):
    return lambda spin, spin_rate, lever: spin_rate.cross(lever)


def doubled(original):
    return lambda *arguments: original(*arguments) * 2


def no_moment_arm(original):
    def loads(chain, needed, tool=None, keep=propagation.as_it_is):
        pure = tool and tool._replace(moment=tool.moment + tool.force)
        return original(chain, needed, pure, keep)

    return loads


def mirrored(original):
    def transform(link, convention):
        found = original(link, convention)
        return Placement(found.rotation, -found.origin)

    return transform


def shifted_roots(original):
    def roots(arm, condition):
        variable, found = original(arm, condition)
        return variable, tuple(root + 1 for root in found)

    return roots


def no_drift(original):
    return lambda *arguments: [entry * 0 for entry in original(*arguments)]


def wrong_angle(original):
    return property(lambda self: {k: (a + 1, b) for k, (a, b) in original.fget(self).items()})


@pytest.mark.parametrize(
    ("problem", "owner", "name", "fault", "check"),
    [
        (BOOM, propagation, "relative", no_centripetal, "equations of motion"),
        (BOOM, energies, "_half", doubled, "equations of motion"),
        (BOOM, energies, "row_transform", mirrored, "jacobian"),
        (BOOM, propagation, "joint_loads", no_moment_arm, "jacobian"),
        ("two-link-jacobians", task, "factored", doubled, "determinant"),
        ("two-link-jacobians", singularities, "_roots", shifted_roots, "singularities"),
        ("two-link-isotropic-point", Isotropy, "angles", wrong_angle, "isotropy"),
        (
            "two-link-force-from-torques",
            task.TaskJacobian,
            "over_determinant",
            doubled,
            "load from torques",
        ),
        ("turntable-with-a-slide", cartesian, "drift", no_drift, "Cartesian dynamics"),
        ("cylinder-inertia", inertia, "shift", doubled, "inertia of cylinder"),
        ("wrist-sensor-load", carrying, "skew", doubled, "transfer tip"),
    ],
)
def test_a_fault_fails_its_check(monkeypatch, problem, owner, name, fault, check):
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))

    outcome = outcome_of(without_answers(problem))

    assert outcome.status == 1
    assert outcome.render is None
    assert check in [own["name"] for own in outcome.results["checks"] if not own["passed"]]


def test_an_arm_that_is_worked_in_numbers_is_checked_too(monkeypatch):
    monkeypatch.setattr(propagation, "relative", no_centripetal(None))

    checks = outcome_of(random_text(0, 8)).results["checks"]

    assert [(c["name"], c["level"]) for c in checks if not c["passed"]] == [
        ("equations of motion in numbers", "numeric")
    ]


def in_modified_rows(links, tool):
    """Each twist and length moves down a row, and a link's frame back to its own joint."""
    found, alpha, a = [], 0, 0
    for link in links:
        quarter = {0: 0, "90 deg": 1, "180 deg": 2, "-90 deg": 3}[link["alpha"]]
        turn = np.linalg.matrix_power([[1, 0, 0], [0, 0, -1], [0, 1, 0]], quarter)
        shift = np.array([link["a"], 0, 0])
        com, tensor = turn @ link["com"] + shift, turn @ np.diag(link["inertia"]) @ turn.T
        found.append(
            link | {"alpha": alpha, "a": a, "com": com.tolist(), "inertia": tensor.tolist()}
        )
        alpha, a = link["alpha"], link["a"]
    return found, tool | {"position": (turn @ tool["position"] + shift).tolist()}


@pytest.mark.parametrize(("seed", "count"), [(1, 3), (2, 3), (3, 8)])
def test_both_conventions_give_the_same_torques(seed, count):
    head, links, tables = random_arm(seed, count, "standard")
    tables["tool"]["frame"] = "base"
    rows, tool = in_modified_rows(links, tables["tool"])

    standard = results_of(file_text(head, links, **tables))
    modified = results_of(
        file_text(head | {"convention": "modified"}, rows, **tables | {"tool": tool})
    )

    for key in ("torques", "mass_matrix", "static_torques", "jacobian_base", "tool_position"):
        assert np.allclose(standard[key], modified[key], rtol=1e-10, atol=1e-12), key
    assert np.abs(standard["torques"]).max() > 0.1
