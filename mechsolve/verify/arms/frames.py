"""Solves and checks transfers between frames, Euler angles and inertia tensors."""

from dataclasses import dataclass, replace

from mechsolve.algebra.spatial import Matrix, Vector
from mechsolve.algebra.sums import ZERO
from mechsolve.derive.arms import inertia
from mechsolve.derive.arms.euler import gimbal
from mechsolve.derive.arms.symbolic import Symbolic
from mechsolve.derive.arms.task import ANGULAR, TaskJacobian
from mechsolve.derive.arms.transfers import Carried
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_questions import EulerAngles
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.solids import Solid
from mechsolve.verify.arms import gate, questions
from mechsolve.verify.arms.facts import Fact, evaluated
from mechsolve.verify.checks import Check


@dataclass(frozen=True)
class Integrated:
    solid: Solid
    moments: Matrix  # the integrals of xx, xy and the rest
    facts: dict[str, Fact]


def integrate(arm: Manipulator, name: str, solid: Solid) -> tuple[Integrated, Check]:
    moments = inertia.second_moments(solid)
    tensors = {"inertia": inertia.tensor(moments)}
    if solid.about:
        moved = tensors["inertia"] + inertia.shift(solid.mass, solid.about)
        tensors["inertia_about"] = moved.map(inertia.collected)
    facts = {
        key: evaluated([[dim.INERTIA] * 3] * 3, [list(row) for row in tensor], arm)
        for key, tensor in tensors.items()
    }
    check = questions.solid(arm, name, solid, tensors["inertia"], tensors.get("inertia_about"))
    return Integrated(solid, moments, facts), check


def transfer_facts(arm: Manipulator, carried: Carried) -> dict[str, Fact]:
    pairs = (
        ({"velocity": dim.SPEED, "angular_velocity": dim.RATE}, carried.twist),
        ({"force": dim.FORCE, "moment": dim.TORQUE}, carried.wrench),
    )
    facts = {
        name: evaluated([dimension] * 3, list(vector), arm)
        for names, pair in pairs
        for (name, dimension), vector in zip(names.items(), pair or (), strict=False)
    }
    for (names, _), key in zip(pairs, ("velocity_transform", "force_transform"), strict=True):
        six = [dimension for dimension in names.values() for _ in range(3)]
        dimensions = [[row / column for column in six] for row in six]
        facts[key] = evaluated(dimensions, getattr(carried, key), arm)
    return facts


@dataclass(frozen=True)
class EulerRates:
    asked: EulerAngles
    task: TaskJacobian  # of the gimbal, whose columns run from its base outward
    facts: dict[str, Fact]


def euler_rates(arm: Manipulator, asked: EulerAngles) -> tuple[EulerRates, list[Check]]:
    rings = gimbal(arm, asked)
    symbolic = Symbolic(rings)
    task = TaskJacobian(rings, symbolic, ANGULAR, "base")
    numbers, rates = [[dim.NUMBER] * 3] * 3, [link.rate for link in symbolic.chain.members]
    facts = {"rotation": evaluated(numbers, symbolic.rows(symbolic.energies.tool.rotation), rings)}
    for frame, ending in (("base", ""), ("tool", "_body")):
        matrix = symbolic.jacobians[frame][3:]
        facts[f"matrix{ending}"] = evaluated(numbers, symbolic.rows(matrix), rings)
        spin = [symbolic.written(Vector(*row).dot(Vector(*rates))) for row in matrix]
        facts[f"angular_velocity{ending}"] = evaluated([dim.RATE] * 3, spin, rings)
    # With fixed axes the gimbal's order is reversed, and that swaps two columns.
    whole = (task.determinant or ZERO) * (-1 if asked.fixed else 1)
    facts["determinant"] = evaluated(dim.NUMBER, whole, rings)
    if asked.state is None:
        facts = {name: Fact(own.dimensions, own.formula) for name, own in facts.items()}
    checks = [gate.exact_jacobian(symbolic), questions.determinants(task)]
    named = [replace(c, name=f"{c.name} of the Euler angles") for c in checks]
    return EulerRates(asked, task, facts), named
