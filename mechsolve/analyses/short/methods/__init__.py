"""The methods. Each is a file with a function `offer(sheet)`, and is named in this list.

Of two laws that cost alike, the one that is offered first is taken, and printed first.
"""

from mechsolve.model.mechanism import Mechanism

METHODS = (
    "launches",  # first, so that a given speed keeps its letter
    "spans",  # before the rest, since it adds positions
    "impulse_momentum",
    "rockets",
    "work_energy",
    "force_acceleration",
    "straight_line",
    "curves",
    "two_particles",
    "central_force",
    "cords",
    "constraints",
    "relative_motion",
    "impending",
    "oscillator",
    "spring_combinations",
    "composites",  # last, since it works out the others' moments of inertia
)


def methods_for(mechanism: Mechanism) -> tuple[str, ...]:
    if mechanism.heights:
        return ("launches", "straight_line", "in_space")
    if mechanism.turning:  # whose drive does work, and gives momentum, that no method counts
        return tuple(name for name in METHODS if "energy" not in name and "momentum" not in name)
    return METHODS
