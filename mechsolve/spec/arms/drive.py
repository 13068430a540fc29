"""Reads the tables that set an arm moving."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import ddot, define_with_rates, dot
from mechsolve.algebra.spatial import NULL, Vector
from mechsolve.algebra.sums import Sum, hold
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.drive import Drive, FreeBase
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot, Varies
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.questions import SMALL_MOTIONS, Linearization, Simulation
from mechsolve.spec.arms.table import Table
from mechsolve.spec.arms.values import entries, tensor
from mechsolve.spec.reader import FileReader
from mechsolve.spec.settings import (
    read_linearization,
    read_motion,
    read_settings,
    read_simulation,
    with_speeds,
)

TABLES = ("motion", "efforts", "initial", "simulation", "linearize", "free_base")
MOST_TIMES = 12
# The other sections take the base to be at rest.
_WITH_FREE_BASE = ("kinematics", "recursion", "simulation")


def read_drive(reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Drive:
    motion = _motion(reader, data, arm)
    free = [q for q in arm.coordinates if q not in motion]
    what = "a coordinate that is free, or its rate"
    initial = read_settings(reader, data.get("initial", {}), ("initial",), with_speeds(free), what)
    # A file that moves the arm, and gives only [state], means that as the start.
    from_state = (
        "initial" not in data and arm.state is not None and data.keys() & {"simulation", "motion"}
    )
    if from_state and arm.state:
        initial = {name: own for name, own in arm.state.items() if name in with_speeds(free)}
    simulation, times = _simulation(reader, data)
    given = [*arm.inputs, *with_speeds(list(motion))]
    linearization = read_linearization(reader, data, free, given)
    if linearization is None and SMALL_MOTIONS.intersection(arm.find or ()):
        linearization = Linearization({}, {})
    return Drive(
        motion,
        _efforts(reader, data, arm, free),
        initial if "initial" in data or from_state else None,
        simulation,
        linearization,
        _free_base(reader, data["free_base"], arm) if "free_base" in data else None,
        times,
    )


def _motion(reader: FileReader, data: dict[str, Any], arm: Manipulator) -> dict[Symbol, Sum]:
    laws = dict(reader.table(data.get("motion", {}), ("motion",)))
    for q in arm.coordinates:
        for key in [key for key in laws if key in (dot(q).name, ddot(q).name)]:
            hint = f'give {q} itself as a function of t; a steady rate is {q} = "rate*t"'
            reader.faults.append(Fault("a rate cannot be prescribed", hint, ("motion", key)))
            del laws[key]
    return read_motion(reader, {"motion": laws}, {}, list(arm.coordinates))


def _simulation(
    reader: FileReader, data: dict[str, Any]
) -> tuple[Simulation | None, tuple[float, ...]]:
    """Without a duration it runs to the last of its `times`."""
    if "simulation" not in data:
        return None, ()
    keys = ["duration", "tolerance", "times"]
    fields = dict(reader.table(data["simulation"], ("simulation",), keys))
    raw, times = fields.pop("times", []), list[float]()
    with reader.at("simulation", "times"):
        listed = raw if isinstance(raw, list) else [raw]
        if len(listed) > MOST_TIMES:
            raise Fault(f"there are more than {MOST_TIMES} times", "export a CSV file for more")
        values = (reader.setting(time, Slot(dim.DURATION, "time")).value for time in listed)
        times = [time for time in map(reader.scope.number, values) if time is not None]
    if raw != []:
        fields.setdefault("duration", max(times, default=0) or 1)
    simulation = read_simulation(reader, {"simulation": fields})
    if simulation and not all(0 <= time <= simulation.duration * (1 + 1e-12) for time in times):
        hint = f"keep each between 0 and the duration, {simulation.duration:g} s"
        reader.faults.append(Fault("a time lies outside the motion", hint, ("simulation", "times")))
    return simulation, tuple(times)


def _efforts(
    reader: FileReader, data: dict[str, Any], arm: Manipulator, free: list[Symbol]
) -> dict[Symbol, Sum]:
    """A controller may use the rates of an input that it follows; their formulae are put in."""
    efforts: dict[Symbol, Sum] = {}
    rates: dict[Symbol, Sum] = {}
    named = dict(zip(map(str, arm.efforts), arm.coordinates, strict=True))
    for name, (definition, unit) in arm.inputs.items():
        _, *laws = define_with_rates(name, definition).items()
        for order, (rate, law) in enumerate(laws, 1):
            rates[rate] = hold(law)
            reader.scope.locals[rate.name] = unit and unit * dim.RATE**order
    for key, raw in reader.table(data.get("efforts", {}), ("efforts",)).items():
        with reader.at("efforts", key):
            q = named.get(key) or reader.variable(key, list(arm.coordinates), "a coordinate")
            if q in efforts:
                raise Fault(f'"{q}" is given twice', "remove one of them")
            if q not in free:
                message = f"the motion of {q} is prescribed, so its effort follows from that"
                raise Fault(message, "remove it from [efforts] or from [motion]")
            dimension = dim.ENERGY / arm.coordinates[q]
            slot = Slot(dimension, "effort", "", Varies.WITH_STATE, loose_literals=True)
            efforts[q] = reader.setting(raw, slot).value.subs(rates)
    reader.scope.locals = {}
    return efforts


def _free_base(reader: FileReader, raw: object, arm: Manipulator) -> FreeBase:
    reader.owner = "base"
    keys = ["mass", "com", "inertia", "velocity", "angular_velocity"]
    table = Table(reader, raw, ("free_base",), keys)
    mass, com, inertia = arm.base

    def rate(key: str, dimension: Dimension) -> Vector:
        def read(raw: object) -> Vector:
            slot = Slot(dimension, key)
            return Vector(*(reader.setting(x, slot).value for x in entries(raw, 3, "[x, y, z]")))

        return table.get(key, read, NULL)

    return FreeBase(
        table.value("mass", Slot(dim.MASS, "mass", "m_0", non_negative=True), mass),
        table.vector("com", dim.LENGTH, "centre of mass", "r_{}_0") if "com" in table else com,
        table.get("inertia", lambda raw: tensor(reader, raw, "0"), inertia),
        rate("velocity", dim.SPEED),
        rate("angular_velocity", dim.RATE),
    )


def conflicts(data: dict[str, Any], arm: Manipulator, drive: Drive) -> list[Fault]:
    find, found = arm.find or (), []
    if "simulation" in find and "simulation" not in data:
        hint = "add [simulation] with a `duration`"
        found.append(Fault("a simulation is asked for", hint, ("find",)))
    if "trajectory" in find and "motion" not in data:
        hint = "give each coordinate of the trajectory as a function of t in [motion]"
        found.append(Fault("no motion is prescribed", hint, ("find",)))
    if not drive.free(arm) and (drive.linearization or "accelerations" in find):
        path = ("linearize",) if "linearize" in data else ("find",)
        message = "every coordinate is prescribed, so none is left to move freely"
        found.append(Fault(message, "remove this, or a coordinate from [motion]", path))
    moves = drive.motion or drive.efforts or drive.simulation or drive.linearization
    if moves and (arm.tool.force or arm.tool.moment) and "statics" not in find:
        hint = (
            'put its torques in [efforts]; or list "statics" in `find`, to load the tool only there'
        )
        found.append(Fault("the tool's load would not act in the motion", hint, ("tool",)))
    if drive.free_base:
        hint = "with [free_base], `find` may hold " + ", ".join(_WITH_FREE_BASE)
        found += [
            Fault(f'"{word}" needs a fixed base', hint, ("find",))
            for word in find
            if word not in _WITH_FREE_BASE
        ]
        if "linearize" in data:
            message = "an arm on a free base is not linearised"
            found.append(Fault(message, "remove [linearize] or [free_base]", ("linearize",)))
    return found
