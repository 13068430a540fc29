"""Each section on motion, through its template, with its lines of the answer key."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mechsolve.render.arms.motion import equations, recursion
from mechsolve.render.arms.page import ArmPage, Part
from mechsolve.render.document import template
from mechsolve.verify.arms.motion import ArmMotion

View = Callable[[ArmPage, ArmMotion], dict[str, Any]]
_VIEWS: dict[str, View] = {
    "trajectory": equations.trajectory_view,
    "accelerations": equations.accelerations_view,
    "conserved": equations.conserved_view,
    "recursion": recursion.view,
}


def _part(word: str, page: ArmPage, motion: ArmMotion) -> Part:
    facts = _VIEWS[word](page, motion) | {"page": page, "motion": motion}
    key = template("arms/motion/key", word=word, **facts)
    return Part(template(f"arms/motion/{word}", **facts), key if key.strip() else "")


PARTS = {word: partial(_part, word) for word in _VIEWS}
