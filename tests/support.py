"""Ways to take a problem, as text or as a file, through the stages."""

import re
import tempfile
from functools import partial
from pathlib import Path

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.catalogue import analyses_of, route_of
from mechsolve.analyses.questions.routes import answered
from mechsolve.model.problem import Problem
from mechsolve.pipeline.check import check_file
from mechsolve.pipeline.course import problem_files
from mechsolve.pipeline.outcome import Pages
from mechsolve.simulate.orientation import oriented
from mechsolve.spec.mechanism import read_mechanism
from mechsolve.spec.source import read_source
from mechsolve.verify.results import as_stored
from mechsolve.verify.solution import solve

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
LIBRARY = problem_files([ROOT / "problems"])
PLANAR_TREES = [file for file in LIBRARY if re.match(r"[1-6]-", file.parent.name)]


def library_file(name):
    (file,) = (file for file in LIBRARY if file.stem == name)
    return file


def _through(stage, problem):
    if isinstance(problem, Path):
        return stage(problem)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "problem.toml"
        file.write_text(problem, encoding="utf-8")
        return stage(file)


def outcome_of(problem):
    return _through(check_file, problem)


def messages(outcome):
    return "\n".join(map(str, outcome.diagnostics))


def results_of(problem):
    """Without making its pages."""
    outcome = _through(partial(check_file, pages=Pages.NONE), problem)
    assert outcome.status == 0, messages(outcome)
    return outcome.results


def mechanism_of(problem):
    return oriented(read_mechanism(_through(read_source, problem))[0])


def solution_of(problem):
    solution, checks = solve(mechanism_of(problem))
    assert solution, [check for check in checks if not check.passed]
    return solution


def answers_to(problem):
    """Of a tree's questions."""
    solution = solution_of(problem)
    return answered(solution, solution.mechanism.questions)


def stored(route, system, solution, checks):
    """The results of a problem that has been solved already."""
    work = Work(Problem(route, system, system.find), solution, checks)
    results = [own for analysis in analyses_of(route) for own in analysis.run(work)]
    return as_stored(results, partial(route_of(route).text, solution))
