"""What every simulation by the partitioning engine must keep to."""

import numpy as np

from mechsolve.numerics.partitioning.integration import tolerances
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.simulate.partitioned.history import constraint_error
from mechsolve.verify.checks import Check, close
from mechsolve.verify.energy import energy_checks

CONSTRAINT_ERROR = 1e-9  # m; and in proportion for a mechanism that reaches past a kilometre


def run_checks(run: PartitionedTrajectory) -> list[Check]:
    # An error in a height costs energy even where nothing moves.
    first = run.instants[0]
    idle = abs(first.response.forces / first.kinematics.system.weights).max() / 100
    _, errors, pace = tolerances(first.kinematics.system, run.settings.duration, 1.0)
    least = errors.max() * max(pace, 1.0)
    extent = max(np.abs(snapshot.pose.q).max() for snapshot in run.instants)
    gap = CONSTRAINT_ERROR * max(1, extent / 1000)
    return [
        *energy_checks(run, least, idle),
        close("constraint error", constraint_error(run), gap, "a joint or a loop opens"),
    ]
