"""The motion of a mechanism that is integrated in numbers, for programs."""

from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.analyses.trees.exports import ENERGIES
from mechsolve.document.plots import Animation
from mechsolve.model.products import Column, Motion
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory


def motion(run: PartitionedTrajectory) -> Motion[Animation]:
    columns = [Column(TIME.name, "s", run.times.tolist())]
    for q, dimension in run.dynamics.mechanism.coordinates.items():
        unit = "m" if dimension.length else "rad"
        for name, per in zip(with_rates([q]), ("", "/s", "/s^2"), strict=True):
            columns.append(Column(name.name, unit + per, [s.values[name] for s in run.instants]))
    columns += map(Column, ENERGIES, "JJJJ", run.energies.tolist())

    def animated() -> Animation:
        from mechsolve.figures.true_scale.animation import animation  # it loads shapely

        return animation(run.dynamics.mechanism, run.at, run.duration)

    return Motion(columns, animated)
