"""An arm's equations, and the table and animation of its motion, for programs."""

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms.driven import Driven
from mechsolve.document.plots import Animation
from mechsolve.model.products import Column, Equations, Motion
from mechsolve.simulate.arms.balance import Balance
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import joint_history
from mechsolve.verify.arms.solution import ArmSolution

_BASE_COLUMNS = (
    *((f"base_{axis}", "m") for axis in "xyz"),
    *((f"base_q{part}", "") for part in "wxyz"),
    *((f"base_v{axis}", "m/s") for axis in "xyz"),
    *((f"base_omega_{axis}", "rad/s") for axis in "xyz"),
)


def of_motion(driven: Driven) -> Equations:
    arm, given = driven.arm, driven.drive.initial or {}
    known = {name: s.value for name, s in given.items() if s.value.symbols <= arm.values.keys()}
    return Equations(
        arm,
        {q.name: row for q, row in driven.rows.items()},
        list(driven.rows),
        definitions=driven.drive.time_functions(arm),
        initial={name: evaluate(value, arm.values) for name, value in known.items()},
    )


def motion(run: ArmTrajectory, balance: Balance) -> Motion[Animation]:
    arm, columns = run.dynamics.arm, [Column("t", "s", run.times.tolist())]
    q, rates, efforts, base = (
        joint_history(run, f).T.tolist() for f in ("q", "rates", "efforts", "base")
    )
    for j, link in enumerate(arm.links):
        travel, effort = ("rad", "N*m") if link.revolute else ("m", "N")
        columns += [
            Column(link.coordinate.name, travel, q[j]),
            Column(dot(link.coordinate).name, f"{travel}/s", rates[j]),
            Column(arm.efforts[j].name, effort, efforts[j]),
        ]
    columns += [Column(*head, values) for head, values in zip(_BASE_COLUMNS, base, strict=False)]
    names = ("kinetic_energy", "potential_energy", "work_of_efforts", "work_of_friction")
    columns += [
        Column(n, "J", row) for n, row in zip(names, balance.energies.tolist(), strict=True)
    ]

    def animated() -> Animation:
        from mechsolve.analyses.arms.animation import animation  # it loads shapely

        return animation(run)

    return Motion(columns, animated)


def inverse_dynamics(solution: ArmSolution) -> Equations:
    arm = solution.arm
    assert solution.equations
    rows = zip(arm.coordinates, solution.equations.torques, arm.efforts, strict=True)
    named = {q.name: Equation(torque, Sum.of(effort)) for q, torque, effort in rows}
    return Equations(arm, named, list(arm.coordinates))
