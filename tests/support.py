"""Ways to take a problem, as text or as a file, through the stages."""

import re
import tempfile
from pathlib import Path

from mechsolve.pipeline.check import check_file
from mechsolve.pipeline.course import problem_files
from mechsolve.simulate.orientation import oriented
from mechsolve.spec.mechanism import read_mechanism
from mechsolve.spec.source import read_source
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
    outcome = outcome_of(problem)
    assert outcome.status == 0, messages(outcome)
    return outcome.results


def mechanism_of(problem):
    return oriented(read_mechanism(_through(read_source, problem))[0])


def solution_of(problem):
    solution, checks = solve(mechanism_of(problem))
    assert solution, [check for check in checks if not check.passed]
    return solution
