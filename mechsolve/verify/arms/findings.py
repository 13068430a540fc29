"""An arm's kinematics, statics and dynamics as facts, by their names in the results."""

from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.derive.arms.poses import tool_pose
from mechsolve.model import dimensions as dim
from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.arms.facts import Fact, fact, table
from mechsolve.verify.arms.solution import ArmSolution, static_torques

TWIST = [dim.LENGTH] * 3 + [dim.ANGLE] * 3
MOST_TERMS = 1500  # of a matrix that is kept as formulae, before sums of angles shorten it


def _written(solution: ArmSolution, rows: Any) -> Any:
    assert solution.symbolic
    short = sum(len(entry) for row in rows for entry in row) <= MOST_TERMS
    return solution.symbolic.rows(rows) if short else None


def geometry(solution: ArmSolution) -> dict[str, Fact]:
    arm, symbolic = solution.arm, solution.symbolic
    joints = list(arm.freedoms.values())
    dimensions = {
        "tool_position": [dim.LENGTH] * 3,
        "tool_rotation": [[dim.NUMBER] * 3] * 3,
        "jacobian_base": table(TWIST, joints),
        "jacobian_tool": table(TWIST, joints),
        "static_torques": [dim.ENERGY / joint for joint in joints],
    }
    formulae: list[Any] = [None] * len(dimensions)
    numbers: list[Any] = [None] * len(dimensions)
    if symbolic:
        tool, jacobians = symbolic.energies.tool, symbolic.jacobians
        matrices = [tool.origin], tool.rotation, jacobians["base"], jacobians["tool"]
        formulae = [_written(solution, m) for m in (*matrices, [static_torques(symbolic.chain)])]
        formulae[0], formulae[-1] = (rows and rows[0] for rows in (formulae[0], formulae[-1]))
    if arm.instant is not None:
        pose = tool_pose(solution.now)
        numbers = [list(pose.origin), [list(row) for row in pose.rotation]]
        numbers += [*solution.jacobians.values(), static_torques(solution.now)]
    both = zip(dimensions.items(), formulae, numbers, strict=True)
    return {name: fact(own, formula, number) for (name, own), formula, number in both}


def dynamics(solution: ArmSolution) -> dict[str, Fact]:
    arm = solution.arm
    joints = list(arm.freedoms.values())
    efforts = [dim.ENERGY / joint for joint in joints]
    dimensions = {"mass_matrix": table(efforts, [joint * dim.RATE**2 for joint in joints])}
    names = ("velocity_terms", "gravity_terms", "friction_terms", "torques")
    formulae = solution.equations or [None] * 5
    numbers = [None] * 5 if arm.instant is None else solution.terms
    every = (dimensions | dict.fromkeys(names, efforts)).items()
    return {
        name: fact(own, formula, number)
        for (name, own), formula, number in zip(every, formulae, numbers, strict=False)
    }


def torque_ranges(solution: ArmSolution) -> dict[int, Fact]:
    """The least and the greatest effort that hold each joint that stands still in dry friction."""
    arm = solution.arm
    if arm.instant is None:
        return {}
    rows = zip(arm.independent, solution.terms.torques, solution.terms.static_limits, strict=True)
    return {j: effort_range(arm, j, torque, grip) for j, torque, grip in rows if grip}


def effort_range(arm: Manipulator, joint: int, middle: float, grip: float) -> Fact:
    dimension = dim.ENERGY / arm.coordinates[arm.links[joint].coordinate]
    return fact([dimension] * 2, None, [middle - grip, middle + grip])


def motor_inertias(solution: ArmSolution, mass: Fact) -> dict[int, Fact]:
    """For each geared joint, the inertia that its motor feels: M_ii / N²."""
    arm, found = solution.arm, {}
    for i, link in enumerate(arm.links):
        idle = link.gear.symbols <= arm.values.keys() and not evaluate(link.gear, arm.values)
        if link.revolute and link.gear.symbols and not idle:
            own, square = mass[i][i], link.gear**2
            formula = None if own.formula is None else own.formula / square
            number = None if own.numbers is None else own.numbers / evaluate(square, arm.values)
            found[i] = Fact(dim.INERTIA, formula, number)
    return found
