"""A mechanism's results, as results.json holds them. Numbers are SI."""

from collections.abc import Callable, Iterable
from typing import Any

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.rates import TIME, ddot, dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.derive.linearization import Matrix
from mechsolve.derive.measures import joint_force
from mechsolve.derive.stability import stability_in_symbols
from mechsolve.model.assumptions import Assumption, Condition
from mechsolve.verify.findings import Finding
from mechsolve.verify.solution import Solution


def mechanism_results(solution: Solution) -> dict[str, Any]:
    derivation, mechanism = solution.derivation, solution.mechanism
    results: dict[str, Any] = {}
    if (solved := derivation.solved_accelerations) is not None:
        results["accelerations"] = {
            q.name: derivation.text(solved[ddot(q)]) for q in mechanism.independent
        }
    if start := solution.start:
        results["initial"] = {s.name: start[s] for s in with_rates(mechanism.coordinates)}
        forces = {name: joint_force(derivation, name).at(start) for name in mechanism.bodies}
        results["reactions"] = {name: [force.real, force.imag] for name, force in forces.items()}
        results["drives"] = {q.name: start[drive] for q, drive in derivation.names.drives.items()}
    if run := solution.trajectory:
        end = run.dynamics.values_at(run.at(run.duration))
        results["final"] = {s.name: end[s] for q in mechanism.coordinates for s in (q, dot(q))}
    if solution.equilibria:
        results |= _linear(solution)
    if solution.conserved:
        results["conserved"] = [derivation.text(quantity.value) for quantity in solution.conserved]
    if solution.findings:
        results["questions"] = [_question(solution, finding) for finding in solution.findings]
    return results


def _linear(solution: Solution) -> dict[str, Any]:
    about, text = solution.equilibria[0], solution.derivation.text
    results: dict[str, Any] = {
        f"{name}_matrix": [
            [text(entry.subs(about.model.solved)) for entry in row]
            for row in getattr(about.model, name)
        ]
        for name in ("mass", "damping", "stiffness")
    }
    if not solution.mechanism.has_numbers:
        model = about.model
        return results | verdict_results(
            model.damping,
            model.stiffness,
            model.signs,
            lambda value: text(value.subs(model.solved)),
        )
    numbers = about.vibration
    if unsolved := [
        v.expr for v in about.model.point.values() if v.symbols - about.model.solved.keys()
    ]:
        results["equilibrium_symbols"] = {s.name: numbers.values[s] for s in unsolved}
    results |= {
        "equilibrium": {q.name: value for q, value in about.position.items()},
        "natural_frequencies": numbers.frequencies,
        "stable": numbers.stable,
        "damping_ratios": numbers.damping_ratios,
        "mode_shapes": [shape.tolist() for shape in numbers.shapes],
    }
    if (response := solution.response) and not response.resonant:
        names = [q.name for q in solution.mechanism.independent]
        results["amplitude"] = dict(zip(names, abs(response.phasors()).tolist(), strict=True))
        results["phase"] = dict(zip(names, response.lags(), strict=True))
        if response.transmission:
            results["transmissibility"] = response.transmissibility()
    return results


def verdict_results(
    damping: Matrix, stiffness: Matrix, signs: Signs, text: Callable[[Sum], str]
) -> dict[str, Any]:
    """On the stability of an equilibrium in symbols, for every kind of system."""
    found = stability_in_symbols(damping, stiffness, signs)
    if found.stable is not None:
        return {"stable": found.stable}
    return {"stable_if": _inequalities(found.conditions, text)} if found.conditions else {}


def _inequalities(conditions: Iterable[Condition], text: Callable[[Sum], str]) -> list[str]:
    return [
        f"{text(greater)} {'>' if strict else '>='} {text(lesser)}"
        for greater, lesser, strict in conditions
    ]


def _assumption(solution: Solution, assumption: Assumption) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": assumption.kind}
    if assumption.body:
        entry |= {"body": assumption.body, "sense": assumption.sense}
    return entry | {"conditions": _inequalities(assumption.conditions, solution.derivation.text)}


def _question(solution: Solution, finding: Finding) -> dict[str, Any]:
    def one_or_both(parts: list[Any]) -> Any:
        return parts[0] if len(parts) == 1 else parts

    entry = {
        "name": finding.question.name,
        "formula": one_or_both([solution.derivation.text(part) for part in finding.formulae]),
    }
    if finding.assumptions:
        entry["assumptions"] = [_assumption(solution, own) for own in finding.assumptions]
    if solution.mechanism.has_numbers:
        entry |= {"value": one_or_both(list(finding.numbers)), "time": finding.moment.values[TIME]}
    return entry
