"""Works out an arm's motion: prescribed, driven or free."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms.analysis import ArmAnalysis
from mechsolve.analyses.results import state_results
from mechsolve.derive.arms.driven import Driven
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.drive import Drive
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import BASE
from mechsolve.simulate.arms.history import limits_passed, peak_effort
from mechsolve.spec.arms.drive import TABLES, read_drive
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms.motion import ArmMotion, Worked, solve_motion
from mechsolve.verify.arms.motion_answers import refute
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Data, Result, Scalar, Value

# The sections that show it.
_WORDS = (
    "trajectory",
    "accelerations",
    "conserved",
    "recursion",
    "linearization",
    "modes",
    "harmonic",
    "simulation",
)


class Moving(ArmAnalysis):
    """Works out what the sections on the motion show. It has no section of its own."""

    topic, tables = "motion", TABLES

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Drive | None:
        asked = data.keys() & self.tables or set(_WORDS).intersection(arm.find or ())
        return read_drive(reader, data, arm) if asked else None

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        if (drive := self.asked(work)) is None:
            return
        motion, checks = solve_motion(work.solution, drive)
        work.require(checks)
        work.found[self.topic] = motion
        work.warnings += _warnings(motion)
        if motion.driven:
            yield from _formulae(motion, motion.driven, work)
        yield from _at_start(motion, work.check("recursive dynamics"))
        if motion.driven and not motion.driven.rows and motion.arm.answers:
            yield from _prescribed(motion, motion.driven, work.check("solved equations"))
        if motion.run:
            yield from _simulated(motion, work.check("energy balance"))


def _warnings(motion: ArmMotion) -> Iterator[Fault]:
    arm = motion.arm
    for joint, (time, limit) in (limits_passed(motion.run) if motion.run else {}).items():
        link = arm.links[joint]
        message = f"{link.coordinate} is beyond its limit of {limit:.4g} from t = {time:.3g} s"
        yield Fault(message, "the simulation has no stops, and the solution says so", link.path)
    if not arm.has_numbers and motion.drive.simulation:
        hint = "give every symbol a value in [parameters]"
        yield Fault("without numbers nothing is simulated", hint, ("simulation",))


def _formulae(motion: ArmMotion, driven: Driven, work: Work[ArmSolution]) -> Iterator[Result]:
    found = {("accelerations", q.name): own.value for q, own in driven.accelerations.items()}
    found |= {("drive_formulae", q.name): driven.efforts[q] for q in motion.drive.motion}
    for path, formula in found.items():
        value = Scalar(None, formula=driven.in_time(formula))
        yield Result(path, value, work.check("solved equations"), path, name="")
    if driven.conserved:
        kept: Value = [Scalar(None, formula=driven.in_time(own.value)) for own in driven.conserved]
        yield Result(
            ("conserved",), kept, work.check("conserved quantities"), ("conserved",), name=""
        )


def _at_start(motion: ArmMotion, check: Check) -> Iterator[Result]:
    arm, start, worked = motion.arm, motion.start, motion.worked
    if start:
        values = motion.dynamics.values_at(start.now)
        names = [name for q in arm.coordinates for name in with_rates([q])]
        yield from state_results("initial", arm, names, values, check)
        yield Result(("drives",), Data({}), check)
    instant = motion.dynamics.with_efforts(worked.now) if worked else None

    def general(name: Symbol, dimension: Dimension) -> Scalar:
        number = instant[name] if instant else None
        return Scalar(dimension, number, refute=partial(refute, motion, name))

    for (q, unit), effort in zip(arm.coordinates.items(), arm.efforts, strict=True):
        yield Result((ddot(q).name,), general(ddot(q), unit * dim.RATE**2), check, stored=False)
        if q in motion.drive.motion or q in arm.mimics:
            # With a prescribed motion, the worked instant is the start.
            stored = q in motion.drive.motion
            yield Result(
                ("drives", q.name), general(effort, dim.ENERGY / unit), check, stored=stored
            )
    for j, ends in motion.drive_ranges.items():
        yield Result(("drive_ranges", arm.links[j].coordinate.name), ends.value(arm), check)
    if worked:
        yield Result(("recursion",), Data(_recursion(motion, worked)), check)


def _recursion(motion: ArmMotion, worked: Worked) -> dict[str, Any]:
    names, now = [q.name for q in motion.arm.coordinates], worked.now
    found = {
        "order": [names[j] for j in motion.dynamics.rig.tree.outward],
        "efforts": now.efforts,
        "accelerations": now.accelerations,
        "articulated_inertias": [float(own.pivot) for own in worked.passes.reduced[:BASE]],
    }
    return found | ({"base_acceleration": now.base_rates[-6:]} if now.base else {})


def _prescribed(motion: ArmMotion, driven: Driven, check: Check) -> Iterator[Result]:
    """Functions of time alone, so a wrong answer can be told term by term."""
    functions = driven.drive.time_functions(driven.arm)
    start = motion.dynamics.with_efforts(motion.worked.now) if motion.worked else None

    def scalar(value: Sum, dimension: Dimension) -> Scalar:
        number = evaluate(value, start) if start else None
        return Scalar(dimension, number, driven.in_time(value), functions)

    units = (dim.RATE, dim.RATE**2, dim.ACCELERATION)
    joints = zip(driven.efforts.items(), driven.arm.efforts, driven.link_motions, strict=True)
    for (q, effort), drive, own in joints:
        # The formula leaves out the dry friction of a joint that starts from rest.
        moving = scalar(effort, dim.ENERGY / driven.arm.coordinates[q])
        moving = replace(moving, number=start[drive] if start else None)
        yield Result(("drives", q.name), moving, check, stored=False)
        for name, vector, unit in zip(own._fields, own, units, strict=True):
            yield Result((name, q.name), [scalar(p, unit) for p in vector], check, stored=False)


def _simulated(motion: ArmMotion, check: Check) -> Iterator[Result]:
    arm, drive, run = motion.arm, motion.drive, motion.run
    assert run
    end, names = run.at(run.duration), [s for q in arm.coordinates for s in (q, dot(q))]
    yield from state_results("final", arm, names, motion.dynamics.values_at(end), check)
    yield Result(("peak_efforts",), Data({}), check)
    for j, (q, unit) in enumerate(arm.coordinates.items()):
        driven = q in drive.motion or q in drive.efforts
        if driven or (q in arm.mimics and arm.answers):
            peak = Scalar(dim.ENERGY / unit, abs(peak_effort(run, j).value), values=arm.values)
            yield Result(("peak_efforts", q.name), peak, check, stored=driven)
    if motion.at_times:
        yield Result(("at_times", "t"), Data(list(drive.times)), check)
    for name, (unit, numbers) in motion.at_times.items():
        column: Value = [Scalar(unit, number, values=arm.values) for number in numbers]
        yield Result(("at_times", name.name), column, check)
    if end.base:
        size = sum(part**2 for part in end.base[3:7]) ** 0.5
        base = {
            "position": end.base[:3],
            "quaternion": [part / size for part in end.base[3:7]],
            "velocity": end.base[7:10],
            "angular_velocity": end.base[10:],
        }
        yield Result(("final_base",), Data(base), check)
