"""Coordinate partitioning beside a stabilised Cartesian baseline, and beside Exudyn.

Each side gets the loosest setting from which on its final position is accurate enough. The
baseline shares the generated code for the constraints and forces, whose making is not timed; the
code that partitioning generates for its own linear solves is.
"""

from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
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
# The error allowed in any final Cartesian coordinate, in radians or in typical lengths.
PROBLEMS = {
    "andrews-squeezer": ("Andrews' squeezer", 1e-6),
    "tracked-vehicle": ("Tracked vehicle, 13 freedoms", 1e-4),
    "two-unit-tracked-vehicle": ("Tracked vehicle, 24 freedoms", 1e-4),
}
TOLERANCES = [10 ** (-k / 2) for k in range(3, 25)]
GAINS = (10, 100, 1000)  # Baumgarte's, over the duration; the baseline takes its best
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
    return End(run.at(duration).pose.q, run.history.evaluations)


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


def loosest(
    simulate: Callable[[float], End],
    settings: Iterable[float],
    error_of: Callable[[End], float],
    allowed: float,
) -> Timing:
    """The next setting must be accurate too, so that no lucky cancellation counts."""
    candidate = None
    for setting in settings:
        try:
            end = simulate(setting)
        except (ArithmeticError, ValueError):
            end = None
        if end is None or not error_of(end) <= allowed:
            candidate = None
        elif candidate:
            setting, end = candidate
            return Timing(timed(partial(simulate, setting), 3), error_of(end), end.work)
        else:
            candidate = setting, end
    raise AssertionError("the two sides do not simulate the same motion")


def compare(name: str) -> list[Row]:
    title, allowed = PROBLEMS[name]
    engine = Engine(read_mechanism(read_source(LIBRARY / f"{name}.toml"))[0])
    reference = partitioned(engine, allowed * 1e-5).q

    def error_of(end: End) -> float:
        return float(abs((end.q - reference) * engine.system.weights).max())

    def row(beside: str, theirs: Timing, target: str, unit: str) -> Row:
        note = f"errors {ours.error:.0e} and {theirs.error:.0e}; "
        note += f"{ours.work} evaluations and {theirs.work}{unit}"
        return Row(title, beside, ours.seconds, theirs.seconds, target, note)

    ours = loosest(partial(partitioned, engine), TOLERANCES, error_of, allowed)
    baseline = min(
        loosest(partial(baumgarte, engine, gain), TOLERANCES, error_of, allowed) for gain in GAINS
    )
    found = [row("Baumgarte with SciPy's BDF", baseline, "1/10", "")]
    if name == "andrews-squeezer" and find_spec("exudyn"):
        from benchmarks.exudyn_model import METHODS, exudyn_end

        peer = min(
            loosest(
                lambda steps, method=method: End(exudyn_end(engine, method, steps), steps),
                STEP_COUNTS,
                error_of,
                allowed,
            )
            for method in METHODS
        )
        found.append(row("Exudyn", peer, "none", " steps"))
    return found


def rows() -> list[Row]:
    return [row for name in PROBLEMS for row in compare(name)]
