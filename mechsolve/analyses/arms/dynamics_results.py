"""Works out an arm's equations of motion, and marks those that a file claims."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms.analysis import ArmAnalysis, by_joint
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.problem import Problem
from mechsolve.spec.arms.questions import read_claims
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms import findings
from mechsolve.verify.arms.facts import results_of, texts
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.arms.terms import Remark, remarks
from mechsolve.verify.results import Data, Result, Scalar


class NeedsMass(ArmAnalysis):
    def refusal(self, problem: Problem) -> Fault | None:
        assert isinstance(problem.system, Manipulator)
        if problem.system.has_mass:
            return None
        hint = "give the links their `mass`, `com` and `inertia`"
        return Fault("the dynamics are asked for, but no link has mass", hint)


class Dynamics(NeedsMass):
    """Its results are given for every arm."""

    topic = "dynamics"

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        solution, arm = work.solution, work.solution.arm
        if not arm.links:
            return
        facts = work.found[self.topic] = findings.dynamics(solution)
        check = work.check("equations of motion in numbers")
        yield from results_of(arm, facts, check)
        motors = findings.motor_inertias(solution, facts["mass_matrix"])
        geared = {arm.links[i].coordinate.name: own for i, own in motors.items()}
        yield from results_of(arm, geared, check, ("motor_inertias",))
        for i, ends in findings.torque_ranges(solution).items():
            yield Result(("torque_ranges", arm.links[i].coordinate.name), ends.value(arm), check)
        keyed = {key.partition(".")[0] for key, _ in arm.answers.values()} & facts.keys()
        if keyed and solution.symbolic and solution.exact_dynamics and not solution.equations:
            # Too long to print, but an answer can still be compared with them.
            both = zip(facts.items(), solution.symbolic.equations, strict=False)
            facts = {name: replace(own, formula=formula) for (name, own), formula in both}
            for name, own in facts.items():
                yield Result((name,), own.value(arm), check, stored=False)
        for name, column in facts.items():
            yield from by_joint(arm, name, column, check)


class MarkedClaims(ArmAnalysis):
    """Equations that may be wrong, and that the solution marks term by term."""

    topic, tables = "claims", ("claims",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        return read_claims(reader, data["claims"], arm) or None if "claims" in data else None

    def refusal(self, problem: Problem) -> Fault | None:
        assert isinstance(problem.system, Manipulator)
        if self.topic in problem.system.topics:
            return None
        hint = 'add [claims], with a formula for a joint, as in theta_1 = "..."'
        return Fault('"claims" is asked for, but the file has none', hint)

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        arm, equations = work.solution.arm, work.solution.equations
        if not (claims := self.asked(work)):
            return
        if not equations or not arm.has_mass:
            message = "claims are marked against equations of motion in closed form"
            raise Fault(message, "they need an arm of up to four [[links]] with mass", ("claims",))

        def entry(remark: Remark) -> dict[str, str]:
            given, wanted = texts(arm, [remark.given, remark.wanted])
            return {"verdict": remark.kind, "claimed": given, "right": wanted}

        torques = dict(zip(arm.coordinates, equations.torques, strict=True))
        for q, claim in claims.items():
            right = Scalar(dim.ENERGY / arm.coordinates[q], None, torques[q])
            said = list(remarks(arm, claim, right))
            work.found.setdefault(self.topic, {})[q] = claim, said
            yield Result(
                ("claims", q.name), Data(list(map(entry, said))), work.check("equations of motion")
            )
