"""The right answer to each key of [answers], on the numeric route."""

from collections.abc import Callable

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.simulate.partitioned.readings import Indeterminate, Reading, reading
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.simulate.partitioned.statics import Balance
from mechsolve.verify.partitioned.solution import NumericSolution
from mechsolve.verify.truths import Right, Truth, Vector

_STATES = 12  # along the simulation, at which a formula for any state is tried


def truths(solution: NumericSolution) -> dict[str, Right]:
    mechanism, known = solution.mechanism, _truths(solution)
    for path, (key, _) in mechanism.answers.items():
        if key == "conserved" or (key in known and known[key] is None):
            why = "needs the algebra" if key == "conserved" else "is statically indeterminate"
            hint = "remove this answer"
            raise Fault(f"{key} {why}, so it cannot be checked here", hint, ("answers", *path))
    return {key: truth for key, truth in known.items() if truth is not None}


def _truths(solution: NumericSolution) -> dict[str, Right | None]:
    mechanism, start, run = solution.mechanism, solution.engine.start, solution.run
    later = run.snapshots[1 :: len(run.times) // _STATES] if run else []
    states = [start, *(snapshot for snapshot in later if not snapshot.pose.nodes)]
    found: dict[str, Right | None] = {}
    for q in mechanism.coordinates:
        for order, name in enumerate(with_rates([q])):
            value = reading(mechanism, "value", Sum.of(name), mechanism.dimension_of(name))
            found[f"initial.{name}"] = _right(value, [start])
            if order == 2:
                found[name.name] = _right(value, states)
            elif run:
                found[f"final.{name}"] = _right(value, run.snapshots[-1:])
    for q in mechanism.motion:
        found[f"drives.{q}"] = _right(reading(mechanism, "drive", q.name, None), states)
    for body in mechanism.bodies:
        found[f"reactions.{body}"] = _right(reading(mechanism, "reaction", body, None), states)
    for finding in solution.findings:
        if name := finding.question.name:
            asked = finding.reading
            asked = asked._replace(read=asked.size) if finding.question.extreme else asked
            found[name] = _right(asked, [finding.snapshot], finding.question.radians)
    return found | (_linear(solution.balance) if solution.balance else {})


def _right(asked: Reading, states: list[Snapshot], radians: float = 1.0) -> Right | None:
    """A number holds in the first state, and a formula must hold in all."""
    try:
        values = [asked.read(state) for state in states]
    except Indeterminate:
        return None

    def part(of: Callable[[complex], float]) -> Truth:
        samples = [(state.values, of(value)) for state, value in zip(states, values, strict=True)]
        noise = 1e-6 * max(map(abs, values)) + 1e-9
        first = states[0].values
        return Truth(
            asked.dimension,
            of(values[0]),
            values=first,
            radians=radians,
            samples=samples,
            noise=noise,
        )

    if not isinstance(values[0], complex):
        return part(lambda value: value.real)
    return Vector([part(lambda value: value.real), part(lambda value: value.imag)], part(abs))


def _linear(balance: Balance) -> dict[str, Right]:
    mechanism, linear = balance.engine.mechanism, balance.vibration

    def truth(dimension: Dimension | None, number: float) -> Truth:
        return Truth(dimension, float(number), values=balance.snapshot.values)

    units = [mechanism.coordinates[q] for q in mechanism.independent]
    found: dict[str, Right] = {
        f"equilibrium.{q}": truth(mechanism.coordinates[q], value)
        for q, value in balance.position.items()
    }
    for order, name in enumerate(("stiffness", "damping", "mass")):
        whole = dim.ENERGY * dim.DURATION**order
        found[f"{name}_matrix"] = [
            [truth(whole / own / unit, entry) for entry, unit in zip(row, units, strict=True)]
            for row, own in zip(getattr(linear, name), units, strict=True)
        ]
    return found | {
        "stable": linear.stable,
        "natural_frequencies": [truth(dim.RATE, value) for value in linear.frequencies],
        "damping_ratios": [truth(dim.NUMBER, value) for value in linear.damping_ratios],
        "mode_shapes": [[truth(None, entry) for entry in shape] for shape in linear.shapes],
    }
