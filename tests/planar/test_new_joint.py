"""The joint that docs/architecture.md adds needs nothing but its own class."""

import re
from math import cos, radians, sqrt

from pytest import approx
from support import ROOT, messages, outcome_of

from mechsolve.model.joints import JOINTS

SWING = """
gravity = "9.81 m/s^2"

[bodies.plank]
shape = "block"
mass = "5 kg"
joint = { type = "parallel", to = "ground", coordinate = "theta", length = "2 m", from = "down" }

[initial]
theta = "30 deg"

[simulation]
duration = "1 s"

[linearize]
"""


def test_the_documented_joint_is_solved_and_rendered(monkeypatch):
    code, *_ = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    names = {}
    exec(code, names)
    monkeypatch.setitem(JOINTS, "parallel", names["Parallel"])

    outcome = outcome_of(SWING)

    assert outcome.status == 0, messages(outcome)
    assert outcome.results["natural_frequencies"] == approx([sqrt(9.81 / 2)])
    assert abs(complex(*outcome.results["reactions"]["plank"])) == approx(49.05 * cos(radians(30)))
    text = "".join(section.tex for section in outcome.render(1).sections)
    assert r"m l^{2} \ddot{\theta}+m g l \sin \theta" in text
