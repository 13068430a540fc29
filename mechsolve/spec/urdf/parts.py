"""What one <link> or <joint> says."""

import math

import numpy as np

from mechsolve.model.faults import suggestion
from mechsolve.numerics.trees.tree import Array, Body
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.urdf.tags import Tag

JOINT_TYPES = ("revolute", "continuous", "prismatic", "fixed", "planar", "floating")
_READ = {
    "link": ("inertial",),
    "inertial": ("origin", "mass", "inertia"),
    "joint": ("origin", "axis", "limit", "dynamics", "mimic"),
    "robot": ("link", "joint"),
}


def origin(owner: Tag) -> tuple[Array, Array]:
    """Roll, pitch and yaw turn about the fixed x, y and z, in that order."""
    tag = owner.optional("origin").only("xyz", "rpy")
    (cr, sr), (cp, sp), (cy, sy) = map(_cos_sin, tag.numbers("rpy", 3, "0 0 0"))
    roll = np.array([[1, 0, 0], [0, cr, -sr], [0, sr, cr]])
    pitch = np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
    yaw = np.array([[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]])
    return yaw @ pitch @ roll, np.array(tag.numbers("xyz", 3, "0 0 0"))


def _cos_sin(angle: float) -> tuple[float, float]:
    """A right angle that is typed to ten decimals or more is exact."""
    cos, sin = math.cos(angle), math.sin(angle)
    return (float(round(cos)), float(round(sin))) if abs(cos * sin) < 1e-10 else (cos, sin)


def body(link: Tag, warnings: list[Diagnostic]) -> Body:
    if not link.all("inertial"):
        return Body()
    inertial = link.optional("inertial")
    warnings += misspelt(inertial)
    mass = inertial.required("mass", 'value="..."').amount("value")
    tag = inertial.required("inertia", 'ixx="..." ixy="0" ixz="0" iyy="..." iyz="0" izz="..."')
    xx, yy, zz = map(tag.amount, ("ixx", "iyy", "izz"))
    (xy,), (xz,), (yz,) = (tag.numbers(key, 1) for key in ("ixy", "ixz", "iyz"))
    tensor = np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]])
    return Body(mass, np.zeros(3), tensor).moved(*origin(inertial))


def joint_type(joint: Tag) -> str:
    kind = joint.text("type")
    if kind not in JOINT_TYPES:
        raise joint.error(f'{joint} has the unknown type "{kind}"', suggestion(kind, JOINT_TYPES))
    return kind


def freedoms(joint: Tag) -> list[tuple[str, bool, Array]]:
    """The ending of each coordinate's name, whether it slides, and its axis; inboard first."""
    kind, (x, y, z) = joint_type(joint), np.eye(3)
    if kind == "fixed":
        return []
    if kind == "floating":
        slides = [("_x", True, x), ("_y", True, y), ("_z", True, z)]
        return [*slides, ("_yaw", False, z), ("_pitch", False, y), ("_roll", False, x)]
    tag = joint.optional("axis").only("xyz")
    direction = tag.numbers("xyz", 3, "1 0 0")
    if not any(direction):
        raise tag.error(f"the axis of {joint} has no length", 'give a direction, as in xyz="0 0 1"')
    axis = np.array(direction) / math.hypot(*direction)
    if kind != "planar":
        return [("", kind == "prismatic", axis)]
    across = np.eye(3)[(abs(axis).argmax() + 1) % 3]
    across = across - axis * (axis @ across)
    across /= np.linalg.norm(across)
    return [("_x", True, across), ("_y", True, np.cross(axis, across)), ("_angle", False, axis)]


def limits(joint: Tag) -> tuple[float, float] | None:
    tag = joint.optional("limit")
    if joint_type(joint) not in ("revolute", "prismatic"):
        return None
    (lower,), (upper,) = (tag.numbers(key, 1, "0") for key in ("lower", "upper"))
    if lower > upper:
        raise tag.error(f"the lower limit of {joint} is above the upper one", "exchange them")
    # Exporters write equal limits, or huge ones, where there are none.
    return (lower, upper) if 0 < upper - lower < 1e6 else None


def misspelt(owner: Tag) -> list[Diagnostic]:
    """Any element may stand in a URDF file, but one that is nearly ours is a slip."""
    known = _READ[owner.name]
    return [
        child.warning(f"<{child.name}> in {owner} is ignored", hint)
        for child in owner.children
        if child.name not in known
        and (hint := suggestion(child.name, known, "?")) != "?"
        and child.name not in ("material", "parent", "child")
    ]
