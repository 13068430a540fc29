"""Coordinate partitioning beside a stabilised Cartesian baseline, and beside Exudyn.

Each side gets the loosest setting from which on its final position is accurate enough. The
baseline shares the generated code for the constraints and forces, whose making is not timed; the
code that partitioning generates for its own linear solves is.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.linalg.lapack import dposv

from benchmarks.table import Row, timed
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.spec.mechanism import read_mechanism
from mechsolve.spec.source import read_source

LIBRARY = Path(__file__).parent.parent / "problems" / "8-multibody"
PROBLEMS = {
    "andrews-squeezer": "Andrews' squeezer",
    "tracked-vehicle": "Tracked vehicle, 13 freedoms",
    "two-unit-tracked-vehicle": "Tracked vehicle, 24 freedoms",
}
ACCURACIES = (1e-4, 1e-6)  # of every final Cartesian coordinate, in radians or typical lengths
TOLERANCES = [10 ** (-k / 2) for k in range(6, 25)]
GAINS = (10, 100)  # Baumgarte's, over the duration; the baseline takes the better
STEP_COUNTS = [round(1000 * 2 ** (k / 2)) for k in range(24)]


class End(NamedTuple):
    q: np.ndarray
    work: int  # evaluations, or steps


class Timing(NamedTuple):
    seconds: float
    error: float
    work: int


def partitioned(engine: Engine, tolerance: float) -> End:
    duration = engine.mechanism.simulation.duration
    run = engine.run(duration, tolerance)
    return End(run.at(duration).pose.q, run.evaluations)


def baumgarte(engine: Engine, gain: float, tolerance: float) -> End:
    """Φ'' + 2αΦ' + α²Φ = 0, with the multipliers from the Schur complement of the diagonal M."""
    system, start, duration = engine.system, engine.start.pose, engine.mechanism.simulation.duration
    n, alpha, table, count = system.size, gain / duration, system.constant.copy(), 0

    def rates(time: float, state: np.ndarray) -> np.ndarray:
        nonlocal count
        count += 1
        q, speeds = state[:n].tolist(), state[n:].tolist()
        table[system.places] = system.entries(time, q)
        jacobian = table[:, :n]
        free = np.array(system.forces(time, q, speeds)[:n]) / system.masses
        excess = jacobian @ (free + 2 * alpha * state[n:]) + system.bias(time, q, speeds)
        excess += 2 * alpha * table[:, n] + alpha**2 * table[:, n + 1]
        spread = jacobian / system.masses
        multipliers = dposv(spread @ jacobian.T, excess)[1]
        return np.concatenate([state[n:], free - multipliers @ spread])

    absolute = tolerance * np.r_[1 / system.weights, 10 / duration / system.weights]
    state = np.r_[start.q, start.speeds]
    done = solve_ivp(rates, (0, duration), state, "BDF", rtol=tolerance, atol=absolute)
    return End(done.y[:n, -1], count)


class Side:
    """One way to simulate, with its settings from the loosest to the tightest."""

    def __init__(self, simulate: Callable[[float], End], settings: Sequence[float]) -> None:
        self.simulate, self.settings, self.end = simulate, settings, cache(simulate)

    def timing(self, error_of: Callable[[End], float], allowed: float) -> Timing:
        """The next setting must be accurate too, so that no lucky cancellation counts."""
        for setting, tighter in pairwise(self.settings):
            if all(error_of(self.end(own)) <= allowed for own in (setting, tighter)):
                end = self.end(setting)
                return Timing(timed(partial(self.simulate, setting), 3), error_of(end), end.work)
        raise AssertionError("the two sides do not simulate the same motion")


def compare(name: str) -> Iterator[Row]:
    engine = Engine(read_mechanism(read_source(LIBRARY / f"{name}.toml"))[0])
    reference = partitioned(engine, 1e-11).q

    def error_of(end: End) -> float:
        return float(abs((end.q - reference) * engine.system.weights).max())

    own = Side(partial(partitioned, engine), TOLERANCES)
    baselines = [Side(partial(baumgarte, engine, gain), TOLERANCES) for gain in GAINS]
    peers = [("Baumgarte with SciPy's BDF", baselines, "1/10", "evaluations")]
    if name == "andrews-squeezer" and find_spec("exudyn"):
        peers.append(("Exudyn", _exudyn_sides(engine), "none", "steps"))
    for allowed in ACCURACIES:
        ours = own.timing(error_of, allowed)
        for beside, sides, target, unit in peers:
            theirs = min(side.timing(error_of, allowed) for side in sides)
            note = f"errors {ours.error:.0e} and {theirs.error:.0e}; "
            note += f"{ours.work} evaluations and {theirs.work} {unit}"
            work = f"{PROBLEMS[name]}, to {allowed:.0e}"
            yield Row(work, beside, ours.seconds, theirs.seconds, target, note)


def _exudyn_sides(engine: Engine) -> list[Side]:
    from benchmarks.exudyn_model import METHODS, exudyn_end

    def simulate(method: str, steps: float) -> End:
        return End(exudyn_end(engine, method, int(steps)), int(steps))

    return [Side(partial(simulate, method), STEP_COUNTS) for method in METHODS]


def rows() -> list[Row]:
    return [row for name in PROBLEMS for row in compare(name)]
