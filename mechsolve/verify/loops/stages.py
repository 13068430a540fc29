"""A later stage of a linkage's motion, in which some loop is still closed."""

from mechsolve.derive.derivation import Derivation
from mechsolve.derive.loops.derivation import analyse
from mechsolve.model.linkage import as_linkage
from mechsolve.simulate.loops.instants import Solver
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.verify.checks import Check
from mechsolve.verify.loops.gate import compare_on
from mechsolve.verify.loops.manifold import Manifold
from mechsolve.verify.loops.numeric import check_instant
from mechsolve.verify.loops.solution import REGULAR


def derived(engine: Engine) -> tuple[Derivation | None, list[Check]]:
    """Of its cut tree. None if it begins at a dead centre, from which only the engine can start."""
    start = engine.start
    analysis = analyse(as_linkage(engine.mechanism, start.values, start.position))
    solver = Solver(analysis, engine.redundancy)
    manifold = Manifold(solver, solver.posed(start.values))
    if manifold.conditioning < REGULAR or not next(manifold(), None):
        return None, []
    instant = solver.instant(start.values)
    return analysis.tree, [*compare_on(manifold), check_instant("start", analysis, instant, start)]
