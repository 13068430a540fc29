"""What every simulation by the partitioning engine must keep to."""

import numpy as np

from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.simulate.partitioned.history import constraint_error
from mechsolve.verify.checks import Check, close

CONSTRAINT_ERROR = 1e-9  # m; and in proportion for a mechanism that reaches past a kilometre


def run_checks(run: PartitionedTrajectory) -> list[Check]:
    """The integrator holds the error of each step to the tolerance, and those errors add up."""
    energies = run.energies - [[0], [run.energies[1, 0]], [0], [0]]
    # An error in a height costs energy even where nothing moves, and U is rounded like any sum.
    first = run.instants[0]
    reach = 1 / first.kinematics.system.weights
    scale = max(abs(energies).max(), abs(first.response.forces * reach).max() / 100, 1e-3)
    allowed = 10 * run.steps * run.tolerance * scale + 1e-13 * abs(run.energies).max()
    extent = max(np.abs(snapshot.pose.q).max() for snapshot in run.instants)
    gap = CONSTRAINT_ERROR * max(1, extent / 1000)
    return [
        close("energy balance", run.drift, allowed, "T + U - W drifts"),
        close("constraint error", constraint_error(run), gap, "a joint or a loop opens"),
    ]
