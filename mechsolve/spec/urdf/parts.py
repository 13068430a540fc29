"""What one <link> or <joint> says."""

import math

import numpy as np

from mechsolve.model.faults import suggestion
from mechsolve.numerics.trees.tree import Array, Body, skew
from mechsolve.spec.urdf.tags import Tag

JOINT_TYPES = ("revolute", "continuous", "prismatic", "fixed", "planar", "floating")
ROUNDING = 1e-6  # of a link's greatest moment of inertia


def origin(owner: Tag) -> tuple[Array, Array]:
    tag = owner.optional("origin")
    rotation, position = _roll_pitch_yaw(tag), np.array(tag.numbers("xyz", 3, "0 0 0"))
    if "quat_xyzw" not in tag.attributes:
        return rotation, position
    turned = _quaternion(tag)
    if "rpy" in tag.attributes and not np.allclose(rotation, turned, atol=1e-3):
        raise tag.error("`rpy` and `quat_xyzw` give different rotations", "remove one of them")
    return turned, position


def _roll_pitch_yaw(tag: Tag) -> Array:
    """They turn about the fixed x, y and z, in that order."""
    roll, pitch, yaw = map(turn, np.eye(3), tag.numbers("rpy", 3, "0 0 0"))
    return yaw @ pitch @ roll


def _quaternion(tag: Tag) -> Array:
    *vector, scalar = tag.numbers("quat_xyzw", 4)
    if size := math.hypot(*vector):
        return turn(np.array(vector) / size, 2 * math.atan2(size, scalar))
    if not scalar:
        raise tag.error("the quaternion has no length", 'no turn is quat_xyzw="0 0 0 1"')
    return np.eye(3)


def turn(axis: Array, angle: float) -> Array:
    (cos, sin), along = _cos_sin(angle), np.outer(axis, axis)
    return along + (np.eye(3) - along) * cos + skew(axis) * sin


def _cos_sin(angle: float) -> tuple[float, float]:
    """A right angle that is typed to ten decimals or more is exact."""
    cos, sin = math.cos(angle), math.sin(angle)
    return (float(round(cos)), float(round(sin))) if abs(cos * sin) < 1e-10 else (cos, sin)


def body(link: Tag) -> Body:
    """Without an <inertia> it is a point mass."""
    inertial = link.optional("inertial")
    if not (inertial.all("mass") or inertial.all("inertia")):
        return Body()
    mass = inertial.required("mass", 'value="..."').amount("value")
    tag, moments = inertial.optional("inertia"), ("ixx", "iyy", "izz")
    default = None if inertial.all("inertia") else "0"
    greatest = max(tag.numbers(key, 1, default)[0] for key in moments)
    xx, yy, zz = (tag.amount(key, default, ROUNDING * greatest) for key in moments)
    (xy,), (xz,), (yz,) = (tag.numbers(key, 1, "0") for key in ("ixy", "ixz", "iyz"))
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
    tag = joint.optional("axis")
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
    # Exporters write equal, reversed or huge limits where there are none.
    return (lower, upper) if 0 < upper - lower < 1e6 else None
