"""Problem files of arms, from short descriptions."""

from functools import cache

from support import _through

from mechsolve.analyses.arms.analysis import readers, words
from mechsolve.simulate.workspaces.joints import linkage_of
from mechsolve.simulate.workspaces.reach import searches
from mechsolve.spec.arms.manipulator import read_manipulator
from mechsolve.spec.source import read_source


def arm_file(*rows, plane="xy", section=None):
    """Standard rows (kind, a, limits[, alpha, d, theta]); angles and revolute limits in degrees."""
    lines = ['kind = "manipulator"', 'convention = "standard"']
    for index, (kind, a, limits, *more) in enumerate(rows, 1):
        alpha, d, theta = (*more, 0, 0, 0)[:3]
        joint, unit = ("revolute", "deg") if kind == "R" else ("prismatic", "m")
        lines += ["[[links]]", f'joint = "{joint}"', f'coordinate = "q_{index}"', f"a = {a}"]
        lines += [f"d = {d}", f'alpha = "{alpha} deg"', f'theta = "{theta} deg"']
        lines += [f"limits = {[f'{end} {unit}' for end in limits]}"] if limits else []
    lines += ["[workspace]", f'plane = "{plane}"']
    return "\n".join(lines + [f"section = {section}"] * (section is not None)) + "\n"


def planar_file(lengths, limits):
    return arm_file(*(("R", length, own) for length, own in zip(lengths, limits, strict=True)))


@cache
def reach_of(text):
    """Before the gate has seen it."""
    arm, _ = read_manipulator(_through(read_source, text), readers(), words())
    return next(searches(linkage_of(arm, arm.topics["workspace"])))


REDUNDANT = planar_file([4, 2, 1], [(-60, 60)] * 3)
ANNULUS = planar_file([0.5, 0.3], [None, None])
