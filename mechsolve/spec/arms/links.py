"""Reads [[links]]: one Denavit-Hartenberg row each, with the link's mass and its drive."""

from dataclasses import replace
from typing import Any

from sympy import Symbol

from mechsolve.algebra.spatial import Matrix
from mechsolve.algebra.sums import ONE, ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot, Varies
from mechsolve.model.manipulator import NO_INERTIA, DhRow, Link
from mechsolve.model.solids import Solid
from mechsolve.spec.arms.solids import named_inertia, read_solid
from mechsolve.spec.arms.table import Table
from mechsolve.spec.arms.values import constant, entries, link_number, tensor
from mechsolve.spec.reader import FileReader

MAX_LINKS = 200
LINK_KEYS = ["joint", "coordinate", "alpha", "a", "d", "theta", "mass", "com", "inertia", "limits"]
LINK_KEYS += ["viscous", "coulomb", "gear", "rotor", "solid", "parent"]


def coordinate_names(data: dict[str, Any]) -> list[str]:
    rows = data["links"] if isinstance(data.get("links"), list) else []
    names = [row.get("coordinate") for row in rows if isinstance(row, dict)]
    return [name for name in names if isinstance(name, str)]


def read_links(reader: FileReader, raw: object, convention: str) -> tuple[Link, ...]:
    """A link whose joint cannot be read is left out, and its fault noted."""
    if not isinstance(raw, list) or not 0 < len(raw) <= MAX_LINKS:
        hint = "begin each link's table with [[links]], in double brackets"
        raise Fault(f"`links` must be a list of 1 to {MAX_LINKS} tables", hint)
    tables = [Table(reader, row, ("links", index), LINK_KEYS) for index, row in enumerate(raw)]
    joints = [_joint(table) for table in tables]
    return tuple(
        _link(table, index, *joint, convention)
        for index, (table, joint) in enumerate(zip(tables, joints, strict=True))
        if joint
    )


def _joint(table: Table) -> tuple[Symbol, bool] | None:
    table.require("joint", 'add joint = "revolute" or joint = "prismatic"')
    table.require("coordinate", 'name the joint\'s variable, as in coordinate = "theta_1"')
    revolute = table.word("joint", "revolute", "prismatic") == "revolute"
    coordinate = table.get("coordinate", table.reader.coordinate, None)
    if coordinate is None:
        return None
    entry = table.reader.scope.entries[coordinate.name]
    entry.inferred = dim.ANGLE if revolute else dim.LENGTH
    return coordinate, revolute


def _link(table: Table, index: int, coordinate: Symbol, revolute: bool, convention: str) -> Link:
    reader, n = table.reader, index + 1
    reader.owner = f"link {n}"
    row = _row(table, n, coordinate, "theta" if revolute else "d", convention)
    before, after = row.placements(convention)
    travel = dim.ANGLE if revolute else dim.LENGTH
    effort = dim.ENERGY / travel

    def positive(key: str, dimension: Dimension, meaning: str, stem: str) -> Sum:
        return table.value(key, Slot(dimension, meaning, f"{stem}_{n}", non_negative=True))

    # A slide's gear may be a screw, in radians per metre, or a pure ratio to a moving mass.
    gear = table.value("gear", Slot(dim.NUMBER if revolute else None, "gear ratio", f"N_{n}"), ONE)
    rotor = Slot(dim.INERTIA if revolute else None, "rotor inertia", f"J_m_{n}", non_negative=True)
    mass = positive("mass", dim.MASS, "mass", "m")
    inertia, solid = _inertia(table, mass, str(n))
    return Link(
        reader.owner,
        table.get("parent", lambda raw: link_number(raw, index), index - 1 if index else None),
        coordinate,
        revolute,
        before=before,
        after=after,
        row=row,
        mass=mass,
        com=table.vector("com", dim.LENGTH, "centre of mass", f"r_{{}}_{n}"),
        inertia=inertia,
        solid=solid,
        limits=table.get("limits", lambda raw: _limits(reader, raw, travel), None),
        viscous=positive("viscous", effort / travel / dim.RATE, "viscous friction", "b"),
        coulomb=positive("coulomb", effort, "dry friction", "k"),
        gear=gear,
        rotor=table.value("rotor", rotor),
        path=table.path,
    )


def _inertia(table: Table, mass: Sum, mark: str) -> tuple[Matrix, Solid | None]:
    reader = table.reader
    if "solid" not in table:
        return table.get("inertia", lambda raw: tensor(reader, raw, mark), NO_INERTIA), None
    table.require("mass", "a link with a `solid` needs its mass")
    if "inertia" in table:
        message, hint = "the link has both `inertia` and `solid`", "remove one of them"
        reader.faults.append(Fault(message, hint, (*table.path, "solid")))
    solid = read_solid(reader, table.given["solid"], (*table.path, "solid"), mass, mark)
    return named_inertia(reader, solid, mark), solid


def _row(table: Table, n: int, coordinate: Symbol, moving: str, convention: str) -> DhRow:
    along_x = n - 1 if convention == "modified" else n
    slots = {
        "alpha": Slot(dim.ANGLE, "angle", f"alpha_{along_x}"),
        "a": Slot(dim.LENGTH, "length", f"a_{along_x}"),
        "d": Slot(dim.LENGTH, "offset", f"e_{n}" if moving == "d" else f"d_{n}"),
        "theta": Slot(dim.ANGLE, "angle", f"beta_{n}" if moving == "theta" else f"theta_{n}"),
    }

    def entry(key: str) -> Sum:
        if key != moving:
            return table.value(key, slots[key])
        return table.get(key, lambda raw: _offset(table.reader, raw, slots[key], coordinate), ZERO)

    return DhRow(*map(entry, slots))


def _offset(reader: FileReader, raw: object, slot: Slot, coordinate: Symbol) -> Sum:
    """The entry that the coordinate is added to. It may name the coordinate itself."""
    value = reader.setting(raw, replace(slot, varies=Varies.WITH_STATE)).value.opened()
    constants = reader.scope.parameters().keys()
    if value.symbols <= constants:
        return constant(reader, raw, slot)
    offset = value - coordinate
    if not offset.symbols <= constants:
        hint = f'write "{coordinate}", or "{coordinate} + offset" with a constant offset'
        raise Fault("this entry can hold only the link's own coordinate, added once", hint)
    return offset


def _limits(reader: FileReader, raw: object, dimension: Dimension) -> tuple[Sum, Sum]:
    slot = Slot(dimension, "limit")
    low, high = (reader.setting(end, slot).value for end in entries(raw, 2, "[lowest, highest]"))
    span = reader.scope.number(high - low)
    if span is not None and span <= 0:
        raise Fault("the first limit must be below the second", "write [lowest, highest]")
    return low, high
