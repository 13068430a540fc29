"""Takes a mechanism with closed loops through the gate, and gathers its results. Numbers are SI."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Work
from mechsolve.derive.measures import joint_force
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem, RouteName
from mechsolve.pipeline.linkage_equations import equations
from mechsolve.pipeline.outcome import Outcome
from mechsolve.pipeline.pages import renderers
from mechsolve.pipeline.partitioned import motion
from mechsolve.pipeline.results import verdict_results
from mechsolve.pipeline.variations import variations
from mechsolve.pipeline.verdict import unverified, verified
from mechsolve.simulate.loops.transmission import grashof, transmission_angle
from mechsolve.simulate.orientation import oriented_as
from mechsolve.simulate.partitioned.faults import loop_words, pose_words
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.mechanism import read_mechanism
from mechsolve.spec.source import Source
from mechsolve.verify.loops.findings import Finding
from mechsolve.verify.loops.linear import Oscillation
from mechsolve.verify.loops.solution import LinkageSolution, NotByHand, solve
from mechsolve.verify.loops.truths import truths
from mechsolve.verify.marking import mark_answers
from mechsolve.verify.truths import Right


def run(source: Source, mechanism: Mechanism, diagnostics: list[Diagnostic]) -> Outcome:
    try:
        solution, checks = solve(mechanism)
    except NotByHand as stop:
        raise _dead_centre(mechanism, stop) from None
    if solution is None:
        return unverified(source, diagnostics, checks)
    doubts = (*_unguessed(solution), *_unused_rates(solution))
    diagnostics = diagnostics + [source.diagnose(doubt, "warning") for doubt in doubts]
    known = truths(solution) if mechanism.answers else {}
    marks = mark_answers(
        mechanism.answers, known, variations(source, mechanism, partial(_truths, mechanism))
    )
    passage = solution.simulation or solution.cycle
    pages = renderers(
        Work(Problem(RouteName.LINKAGE, mechanism, mechanism.find), solution, checks),
        source.file.stem,
    )
    return verified(
        source,
        diagnostics,
        checks,
        linkage_results(solution),
        solution.cautions,
        marks,
        **pages,
        equations=partial(equations, solution),
        motion=passage and partial(motion, passage.run),
    )


def _truths(original: Mechanism, source: Source) -> dict[str, Right] | None:
    try:
        solution, _ = solve(oriented_as(original, read_mechanism(source)[0]))
    except NotByHand:
        return None
    return truths(solution) if solution else None


def _dead_centre(mechanism: Mechanism, stop: NotByHand) -> Fault:
    names = ", ".join(f'"{q}"' for q in stop.keepable)
    other = set(stop.keepable) != set(mechanism.independent)
    return Fault(
        "at this pose the coordinates that are kept or driven do not fix the others",
        f"write independent = [{names}], or " * other + "start away from this dead centre",
        ("independent",) if other else ("initial",),
    )


def _unguessed(solution: LinkageSolution) -> Iterator[Fault]:
    linkage, values = solution.analysis.linkage, solution.start.values
    about = linkage.linearization.about if linkage.linearization else {}
    for stage in solution.analysis.stages if solution.stated else ():
        joints = [q for q in stage.unknowns if q in linkage.owners]
        guessed = any(q in linkage.initial or q in about for q in joints)
        # An absent guess is 0, which serves for an angle that is nearly that.
        guessed |= any(abs(values[q]) < 0.5 and not linkage.coordinates[q].length for q in joints)
        if joints and stage.eliminant and not guessed:
            index = stage.conditions[0].index
            yield Fault(
                f"no guess picks the assembly of {loop_words(linkage, index)}; "
                f"it is taken with {pose_words(linkage, {q: values[q] for q in joints})}",
                f"to choose, give {joints[-1]} a rough value in [initial]",
                ("constraints", index),
            )


def _unused_rates(solution: LinkageSolution) -> Iterator[Fault]:
    linkage, values = solution.analysis.linkage, solution.start.values
    for q in linkage.dependent if solution.stated else ():
        given = evaluate(linkage.initial_value(dot(q)), values)
        if given and not math.isclose(given, values[dot(q)], rel_tol=0.01):
            yield Fault(
                f"the loops fix {dot(q)} at {values[dot(q)]:.4g} (SI), so this value is not used",
                f"remove it; or to start at this rate, make {q} independent or drive it",
                ("initial", dot(q).name),
            )


def linkage_results(solution: LinkageSolution) -> dict[str, Any]:
    linkage, engine = solution.analysis.linkage, solution.engine
    results: dict[str, Any] = {
        "mobility": engine.freedoms + len(linkage.motion),
        "redundant_constraints": engine.redundancy,
    }
    if solution.reduction and (solved := solution.reduction.accelerations):
        text = solution.analysis.tree.text
        results["accelerations"] = {q.name: text(value) for q, value in solved.items()}
    if solution.stated:
        results |= _at_start(solution)
    if solution.limits:
        results["input_limits"] = list(solution.limits)
    if passage := solution.simulation:
        end = passage.run.at(passage.duration).values
        results["final"] = {s.name: end[s] for q in linkage.owners for s in (q, dot(q))}
    if solution.oscillation and linkage.has_numbers:
        results |= _linear(solution.oscillation)
    elif solution.oscillation and solution.oscillation.formulae:
        _, damping, stiffness = solution.oscillation.formulae
        results |= verdict_results(damping, stiffness, linkage.signs, solution.analysis.tree.text)
    if solution.findings:
        results["questions"] = [_question(solution, finding) for finding in solution.findings]
    return results


def _at_start(solution: LinkageSolution) -> dict[str, Any]:
    analysis, start = solution.analysis, solution.start
    linkage, values = analysis.linkage, start.values
    forces = {name: joint_force(analysis.tree, name) for name in linkage.bodies}
    reactions = {
        name: [start.value(force.x), start.value(force.y)] for name, force in forces.items()
    }
    results = {
        "initial": {s.name: values[s] + 0.0 for s in with_rates(linkage.owners)},
        "reactions": {name: None if None in parts else parts for name, parts in reactions.items()},
        "drives": {q.name: start.value(Sum.of(d)) for q, d in analysis.tree.names.drives.items()},
        "constraint_forces": [
            [start.value(Sum.of(force)) for force in analysis.forces_of(index)]
            for index in range(len(linkage.constraints))
        ],
        "grashof": [grashof(analysis, c, values).kind for c in analysis.circuits if c.is_four_bar],
        "transmission_angles": [
            evaluate(transmission_angle(analysis, t), values) for t in analysis.transmissions
        ],
    }
    if centres := solution.centres:
        links = (
            str(link) if isinstance(link, str) else f"constraints.{link}"
            for link in centres.numbers
        )
        results["links"] = list(links)
        results["instant_centres"] = {
            f"{first},{second}": [centre.place.real, centre.place.imag]
            if centre.is_finite
            else None
            for (first, second), centre in sorted(centres.found.items())
        }
    return results


def _linear(about: Oscillation) -> dict[str, Any]:
    vibration = about.vibration
    return {
        "equilibrium": {q.name: value for q, value in about.position.items()},
        "natural_frequencies": vibration.frequencies,
        "stable": vibration.stable,
        "damping_ratios": vibration.damping_ratios,
        "mode_shapes": [shape.tolist() for shape in vibration.shapes],
    }


def _question(solution: LinkageSolution, finding: Finding) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": finding.question.name}
    if solution.stated:
        first, *others = finding.numbers
        entry |= {"value": [first, *others] if others else first, "time": finding.instant.time}
    return entry
