"""Takes a mechanism that is too large for algebra through the numeric gate. Numbers are SI."""

from functools import partial
from typing import Any

from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.analyses.analysis import Work
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem, RouteName
from mechsolve.model.products import Column, Motion
from mechsolve.pipeline.outcome import Outcome
from mechsolve.pipeline.pages import renderers
from mechsolve.pipeline.tree_extras import ENERGIES
from mechsolve.pipeline.variations import variations
from mechsolve.pipeline.verdict import unverified, verified
from mechsolve.simulate.orientation import oriented_as
from mechsolve.simulate.partitioned.run import Run
from mechsolve.simulate.partitioned.statics import Balance
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.mechanism import read_mechanism
from mechsolve.spec.source import Source
from mechsolve.verify.marking import mark_answers
from mechsolve.verify.partitioned.solution import NumericSolution, solve
from mechsolve.verify.partitioned.truths import truths
from mechsolve.verify.truths import Right

_NUMERIC_SECTIONS = (
    "reactions",
    "linearization",
    "modes",
    "simulation",
    "partitioning",
    "mobility",
    "equations",
    "kinematics",
    "newton-euler",
    "lagrange",
    "position",
    "velocity",
    "acceleration",
)


def run(source: Source, mechanism: Mechanism, diagnostics: list[Diagnostic]) -> Outcome:
    diagnostics = diagnostics + [source.diagnose(f, "warning") for f in _left_out(mechanism)]
    solution, checks = solve(mechanism)
    if solution is None:
        return unverified(source, diagnostics, checks)
    pages = renderers(
        Work(Problem(RouteName.PARTITIONED, mechanism, mechanism.find), solution, checks),
        source.file.stem,
    )
    offers: dict[str, Any] = {
        **pages,
        "motion": solution.run and partial(motion, solution.run),
    }
    results = numeric_results(solution)
    known = truths(solution) if mechanism.answers else {}
    marks = mark_answers(
        mechanism.answers, known, variations(source, mechanism, partial(_truths, mechanism))
    )
    return verified(source, diagnostics, checks, results, solution.cautions, marks, **offers)


def _truths(original: Mechanism, source: Source) -> dict[str, Right] | None:
    solution, _ = solve(oriented_as(original, read_mechanism(source)[0]))
    return truths(solution) if solution else None


def _left_out(mechanism: Mechanism) -> list[Fault]:
    asked = [e for e in mechanism.find or () if isinstance(e, str) and e not in _NUMERIC_SECTIONS]
    message = f"this mechanism is solved numerically, so its solution leaves out {', '.join(asked)}"
    return [Fault(message, "remove that from `find`", ("find",))] * bool(asked)


def _plain(value: float | complex | None) -> float | list[float] | None:
    return [value.real + 0.0, value.imag + 0.0] if isinstance(value, complex) else value


def numeric_results(solution: NumericSolution) -> dict[str, Any]:
    mechanism, engine, start = solution.mechanism, solution.engine, solution.engine.start
    results: dict[str, Any] = {
        "mobility": engine.freedoms + len(mechanism.motion),
        "redundant_constraints": engine.redundancy,
        "initial": {s.name: start.values[s] + 0.0 for s in with_rates(mechanism.coordinates)},
        "reactions": {name: _plain(force) for name, force in start.reactions.items()},
        "drives": {q.name: drive for q, drive in start.drives.items()},
        "constraint_forces": [list(forces) for forces in start.constraint_forces],
    }
    if run := solution.run:
        end = run.snapshots[-1].values
        results["final"] = {s.name: end[s] for q in mechanism.coordinates for s in (q, dot(q))}
        results["partitioning"] = {
            "repartitions": run.repartitions,
            "singular_poses": run.singular_times,
            "steps": run.steps,
            "constraint_error": run.constraint_error,
            "energy_drift": run.drift,
        }
    if solution.balance:
        results |= _linear(solution.balance)
    if solution.findings:
        results["questions"] = [
            {"name": f.question.name, "value": _plain(f.value), "time": f.snapshot.time}
            for f in solution.findings
        ]
    return results


def _linear(balance: Balance) -> dict[str, Any]:
    linear = balance.vibration
    matrices = {
        f"{m}_matrix": getattr(linear, m).tolist() for m in ("mass", "damping", "stiffness")
    }
    return matrices | {
        "equilibrium": {q.name: value + 0.0 for q, value in balance.position.items()},
        "natural_frequencies": linear.frequencies,
        "stable": linear.stable,
        "damping_ratios": linear.damping_ratios,
        "mode_shapes": [shape.tolist() for shape in linear.shapes],
    }


def motion(run: Run) -> Motion:
    from mechsolve.render.partitioned.animation import Animation

    columns = [Column(TIME.name, "s", run.times.tolist())]
    for q, dimension in run.mechanism.coordinates.items():
        unit = "m" if dimension.length else "rad"
        for name, per in zip(with_rates([q]), ("", "/s", "/s^2"), strict=True):
            columns.append(Column(name.name, unit + per, [s.values[name] for s in run.snapshots]))
    columns += map(Column, ENERGIES, "JJJJ", run.energies.tolist())
    return Motion(columns, Animation(run))
