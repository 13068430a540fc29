"""Reads the keys `urdf` and `tip`, and makes the robot's joints the arm's links."""

from typing import Any

from mechsolve.algebra.spatial import Matrix, Placement, Vector
from mechsolve.algebra.sums import exact
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import BaseBody, Link, Mimic, Tool
from mechsolve.numerics.trees.tree import BASE, Array, Body
from mechsolve.spec.arms.links import MAX_LINKS
from mechsolve.spec.reader import FileReader
from mechsolve.spec.source import Source
from mechsolve.spec.urdf import Joint, read_urdf


def read_robot(
    reader: FileReader, source: Source, data: dict[str, Any]
) -> tuple[tuple[Link, ...], Tool, BaseBody]:
    for key, example in (("urdf", "arm.urdf"), ("tip", "hand")):
        if not isinstance(data.get(key, ""), str) or "\0" in data.get(key, ""):
            raise Fault(f"`{key}` must be a name in quotes", f'write {key} = "{example}"', (key,))
    for key in ("links", "convention"):
        if key in data:
            raise Fault(f"`urdf` takes the place of `{key}`", "remove one of them", (key,))
    robot = read_urdf(source.beside(data["urdf"]), data.get("tip"))
    if len(robot.links) > MAX_LINKS:
        message = f"the robot has {len(robot.links)} moving joints, and {MAX_LINKS} is the most"
        raise Fault(message, "make some of them fixed", ("urdf",))
    links = tuple(_link(reader, joint) for joint in robot.links)
    carrier, rotation, position = robot.tip
    tool = Tool(_place(carrier), Placement(_matrix(rotation), _vector(position)))
    return links, tool, _body(robot.base)


def _link(reader: FileReader, joint: Joint) -> Link:
    try:
        coordinate = reader.coordinate(joint.coordinate)
    except Fault as fault:
        message = f'the joint "{joint.joint}" cannot be a coordinate: {fault.message}'
        raise Fault(message, fault.hint, ("urdf",)) from None
    reader.scope.entries[coordinate.name].inferred = dim.LENGTH if joint.prismatic else dim.ANGLE
    reader.namer.fresh(coordinate.name)
    mass, com, inertia = _body(joint.body)
    return Link(
        joint.name or joint.coordinate,
        _place(joint.parent),
        coordinate,
        not joint.prismatic,
        before=Placement(_matrix(joint.rotation), _vector(joint.position)),
        axis=_vector(joint.axis),
        mass=mass,
        com=com,
        inertia=inertia,
        limits=(exact(joint.limits[0]), exact(joint.limits[1])) if joint.limits else None,
        viscous=exact(joint.viscous),
        coulomb=exact(joint.coulomb),
        mimic=joint.mimic and Mimic(joint.mimic[0], *map(exact, joint.mimic[1:])),
        path=("urdf",),
    )


def _body(body: Body) -> BaseBody:
    return BaseBody(
        exact(body.mass), _vector(body.com), _matrix((body.inertia + body.inertia.T) / 2)
    )


def _place(index: int) -> int | None:
    return None if index == BASE else index


def _vector(numbers: Array) -> Vector:
    return Vector(*map(exact, numbers.tolist()))


def _matrix(numbers: Array) -> Matrix:
    return Matrix(*map(_vector, numbers))
