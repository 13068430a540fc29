"""A planar mechanism's motion through all its stages, for programs."""

from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.document.plots import Animation
from mechsolve.model.products import Column, Motion
from mechsolve.simulate.trajectory import Trajectory

ENERGIES = ("kinetic energy", "potential energy", "work of inputs", "work of damping and friction")


def motion(run: Trajectory) -> Motion[Animation]:
    """A coordinate is NaN in a stage that lacks it."""
    coordinates = {
        q: dimension
        for stage in run.stages
        for q, dimension in stage.dynamics.mechanism.coordinates.items()
    }
    names = with_rates(coordinates)
    units = [
        ("m" if dimension.length else "rad") + per
        for dimension in coordinates.values()
        for per in ("", "/s", "/s^2")
    ]
    histories = run.history(list(map(Sum.of, names))).tolist()
    columns = [Column(TIME.name, "s", run.times.tolist())]
    columns += map(Column, (name.name for name in names), units, histories)
    columns += map(Column, ENERGIES, "JJJJ", run.energies.tolist())

    def animated() -> Animation:
        # Only a drawing pays for shapely.
        from mechsolve.figures.true_scale.animation import animation
        from mechsolve.figures.true_scale.poses import poser

        posed = poser(run)
        return animation(run.dynamics.mechanism, lambda time: posed(run.at(time)), run.duration)

    return Motion(columns, animated)
