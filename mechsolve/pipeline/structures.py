"""Takes a truss from its file through the gate."""

from typing import Any

from mechsolve.algebra.syntax import to_syntax
from mechsolve.analyses.analysis import Work
from mechsolve.model.problem import Problem, RouteName
from mechsolve.model.questions import has_symbols
from mechsolve.model.structure import AXES
from mechsolve.pipeline.outcome import Outcome
from mechsolve.pipeline.pages import renderers
from mechsolve.pipeline.variations import variations
from mechsolve.pipeline.verdict import unverified, verified
from mechsolve.simulate.trusses.sensitivity import Sensitivity, Solved
from mechsolve.simulate.trusses.sizing import Bound, Sized, size_truss
from mechsolve.spec.source import Source
from mechsolve.spec.trusses.schema import structure_keys
from mechsolve.spec.trusses.structure import read_structure
from mechsolve.verify.marking import mark_answers
from mechsolve.verify.trusses.gate import TrussSolution, solve_truss
from mechsolve.verify.trusses.truths import truths
from mechsolve.verify.truths import Right

_ILL_CONDITIONED = (
    "if the truss is nearly a mechanism, or its stiffnesses differ by 1e9, mend that; "
    "else report this file"
)


def run(source: Source) -> Outcome:
    structure, diagnostics = read_structure(source)
    solution, checks = solve_truss(structure)
    if solution is None:
        return unverified(source, diagnostics, checks, _ILL_CONDITIONED)
    known = truths(solution.solved, solution.sized) if structure.answers else {}
    marks = mark_answers(structure.answers, known, variations(source, structure, _truths))
    offers = renderers(
        Work(Problem(RouteName.TRUSS, structure), solution, checks), source.file.stem
    )
    return verified(source, diagnostics, checks, _results(solution), [], marks, **offers)


def _truths(source: Source) -> dict[str, Right]:
    structure, _ = read_structure(source)
    solved, answers = Solved(structure), structure.answers.values()
    asked = any(key.startswith("sizing.") and has_symbols(answer) for key, answer in answers)
    sized = size_truss(solved, structure.sizing) if structure.sizing and asked else None
    return truths(solved, sized)


def schema() -> dict[str, Any]:
    return structure_keys()


def _results(solution: TrussSolution) -> dict[str, Any]:
    solved, structure = solution.solved, solution.structure
    measures: dict[str, dict[str, Any]] = {name: {} for name in structure.measures}
    results = {"design": [name.name for name in structure.design], "measures": measures}
    if formulae := solution.formulae:
        for name, form in solution.closed_forms.items():
            written = structure.expanded(formulae.written_out(form))
            if not any(structure.parameters[s].made_up for s in written.symbols):
                measures[name]["formula"] = to_syntax(written)
    if not structure.has_numbers:
        return results
    for name, own in solved.sensitivities.items():
        measures[name] |= _derivatives(own, 1, 0)
        if forms := own.constraints():
            measures[name]["bounds"] = {side: _derivatives(own, *f) for side, f in forms.items()}
    sizing = {"sizing": _sizing(solution, solution.sized)} if solution.sized else {}
    return results | _state(solved) | sizing


def _derivatives(own: Sensitivity, factor: float, offset: float) -> dict[str, Any]:
    return {
        "value": factor * own.value - offset,
        "gradient": (factor * own.gradient).tolist(),
        "hessian": (factor * own.hessian).tolist(),
    }


def _state(solved: Solved) -> dict[str, Any]:
    nodes, members = solved.structure.nodes, solved.structure.members
    displacements = solved.response("displacement").reshape(len(nodes), -1)
    reactions = dict(zip(nodes, solved.reactions.tolist(), strict=True))
    found = {
        "displacements": dict(zip(nodes, displacements.tolist(), strict=True)),
        "forces": dict(zip(members, solved.response("force").tolist(), strict=True)),
        "stresses": dict(zip(members, solved.response("stress").tolist(), strict=True)),
        "reactions": {node: reactions[node] for node in solved.structure.supports},
    }
    kinds = {"displacements": "displacement", "stresses": "stress"}
    return {
        key: own for key, own in found.items() if solved.structure.gives(kinds.get(key, "force"))
    }


def _sizing(solution: TrussSolution, sized: Sized) -> dict[str, Any]:
    def named(bound: Bound) -> str:
        measure = bound.measure
        axis = ("-" * (measure.sign < 0) + AXES[measure.axis]) * (measure.kind == "displacement")
        return ".".join(filter(None, (measure.kind, measure.subject, axis, bound.side)))

    active = solution.optimum.active if solution.optimum else ()
    return {
        "objective": sized.objective,
        "design": {name.name: value for name, value in sized.design.items()},
        "active": [named(sized.bounds[index]) for index in active],
        "local_optima": sized.optima,
        "runs": {
            run.method: {
                "iterations": run.iterations,
                "analyses": run.analyses,
                "objective": run.objective * sized.unit,
                "converged": bool(run.converged),
            }
            for run in sized.runs
        },
    }
