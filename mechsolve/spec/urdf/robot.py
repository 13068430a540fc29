"""A URDF file's links and joints as a tree, with fixed joints welded away."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mechsolve.model.faults import Fault, suggestion
from mechsolve.numerics.trees.tree import BASE, Array, Body
from mechsolve.spec.urdf import parts
from mechsolve.spec.urdf.misspellings import refuse_slips
from mechsolve.spec.urdf.tags import Tag, read_tags

WORLD = "world"
LONGEST_NAME = 38  # a longer one becomes q_1, q_2 ... by its place


class Frame(NamedTuple):
    """A frame that is fixed in a moving link, or in the base."""

    link: int
    rotation: Array
    position: Array

    def then(self, rotation: Array, position: Array) -> "Frame":
        return Frame(self.link, self.rotation @ rotation, self.position + self.rotation @ position)


class Mimic(NamedTuple):
    leader: Tag
    multiplier: float
    offset: float


@dataclass(frozen=True, eq=False)
class Joint:
    """One coordinate, and the link that it moves with all that is welded to that link."""

    joint: str
    coordinate: str  # the joint's name, made fit for expressions
    name: str  # of the link; empty between the freedoms of a planar or floating joint
    parent: int
    prismatic: bool
    rotation: Array  # of the link's frame in its parent's, at q = 0
    position: Array
    axis: Array
    body: Body
    viscous: float
    coulomb: float
    limits: tuple[float, float] | None
    mimic: tuple[int, float, float] | None  # its leader's place, the multiplier and the offset


@dataclass(frozen=True, eq=False)
class Robot:
    links: list[Joint]  # in the file's order, so a parent may follow its child
    root: str
    base: Body
    tip: Frame


def read_urdf(file: Path, tip: str | None) -> Robot:
    """Without a `tip`, a chain ends at its last link."""
    robot = read_tags(file)
    refuse_slips(robot)
    links, joints = _named(robot, "link"), _named(robot, "joint")
    links = _with_world(robot, links)
    ends = {joint: _ends(joint, links) for joint in joints.values()}
    root, order = _outward(links, ends)
    frames, moving = _place(root, order, ends, _mimics(joints))
    if not moving:
        raise robot.error("the robot has no joint that moves", "add a revolute or prismatic joint")
    bodies = dict.fromkeys(range(BASE, len(moving)), Body())
    for name, link in links.items():
        index, rotation, position = frames[name]
        bodies[index] = bodies[index].welded(parts.body(link).moved(rotation, position))
    loaded = [replace(link, body=bodies[index]) for index, link in enumerate(moving)]
    leaves = [name for name in links if all(name != parent for parent, _ in ends.values())]
    return Robot(loaded, root, bodies[BASE], _tip(frames, leaves, tip))


def _named(robot: Tag, kind: str) -> dict[str, Tag]:
    found: dict[str, Tag] = {}
    for tag in robot.all(kind):
        first = found.setdefault(tag.text("name"), tag)
        if first is not tag:
            raise tag.error(f"{tag} is defined twice", f"rename this or that of line {first.line}")
    if not found:
        raise robot.error(f"the robot has no <{kind}>", f'add <{kind} name="..."> to <robot>')
    return found


def _with_world(robot: Tag, links: dict[str, Tag]) -> dict[str, Tag]:
    """The link `world` need not be declared; and where no joint uses it, it is no second root."""
    ends = (end for joint in robot.all("joint") for end in joint.children)
    roles = {end.name for end in ends if end.attributes.get("link", "").strip() == WORLD}
    if "parent" in roles:
        return {WORLD: Tag(robot.file, robot.line, "link", {"name": WORLD})} | links
    return {name: link for name, link in links.items() if name != WORLD or roles}


def _ends(joint: Tag, links: dict[str, Tag]) -> tuple[str, str]:
    names = []
    for role in ("parent", "child"):
        tag = joint.required(role, 'link="..."')
        names.append(name := tag.text("link"))
        if name not in links:
            hint = suggestion(name, links, f'add <link name="{name}"/>')
            raise tag.error(f'the {role} of {joint} is "{name}", but no link has that name', hint)
    return names[0], names[1]


def _outward(links: dict[str, Tag], ends: dict[Tag, tuple[str, str]]) -> tuple[str, list[Tag]]:
    """The root link, and the joints with each after the one that carries it."""
    held: dict[str, Tag] = {}
    carried: dict[str, list[Tag]] = {name: [] for name in links}
    for joint, (parent, child) in ends.items():
        if (first := held.setdefault(child, joint)) is not joint:
            message = f'the link "{child}" is the child of both {first} and {joint}'
            raise joint.error(message, "a URDF robot is a tree, with no closed loop; remove one")
        carried[parent].append(joint)
    roots = [name for name in links if name not in held]
    if len(roots) > 1:
        stray = min(reversed(roots), key=lambda name: len(carried[name]))
        other = next(name for name in roots if name != stray)
        message = f'the robot has more than one root: no joint connects "{stray}" to "{other}"'
        raise links[stray].error(message, "make it the child of a joint, or remove it")
    order = list(carried[roots[0]]) if roots else []
    for joint in order:
        order += carried[ends[joint][1]]
    if len(order) < len(ends):
        joint = next(tag for tag in ends if tag not in order)
        for _ in ends:  # going inboard for long enough ends inside the loop
            joint = held[ends[joint][0]]
        hint = "a URDF robot is a tree; check this joint's parent and child"
        raise joint.error(f"{joint} is part of a closed loop", hint)
    return roots[0], order


def _mimics(joints: dict[str, Tag]) -> dict[Tag, Mimic]:
    found = {}
    for joint in (tag for tag in joints.values() if tag.all("mimic") and parts.freedoms(tag)):
        tag = joint.optional("mimic")
        if (name := tag.text("joint")) not in joints:
            hint = suggestion(name, joints, "name a joint of this robot, or remove the <mimic>")
            raise tag.error(f'{joint} mimics "{name}", but no joint has that name', hint)
        for own in (joint, joints[name]):
            if len(parts.freedoms(own)) > 1:
                message = f"a <mimic> ties one coordinate to another, and {own} has several"
                raise tag.error(message, "use revolute, continuous or prismatic joints")
        (multiplier,), (offset,) = tag.numbers("multiplier", 1, "1"), tag.numbers("offset", 1, "0")
        found[joint] = Mimic(joints[name], multiplier, offset)
    for joint in found:
        chain = [joint]
        while chain[-1] in found and found[chain[-1]].leader not in chain:
            chain.append(found[chain[-1]].leader)
        if chain[-1] in found and found[chain[-1]].leader is joint:
            names = " follows ".join(f'"{tag.text("name")}"' for tag in (*chain, joint))
            hint = "remove the <mimic> of the joint that is driven"
            raise joint.optional("mimic").error(f"the mimics form a cycle: {names}", hint)
    return found


def _held_at(joint: Tag, mimics: dict[Tag, Mimic]) -> float | None:
    """The constant value of a joint that is fixed, or that mimics one that is."""
    multiplier, offset = 1.0, 0.0
    while mimic := mimics.get(joint):
        joint, offset = mimic.leader, offset + multiplier * mimic.offset
        multiplier *= mimic.multiplier
    return None if parts.freedoms(joint) else offset


def _place(
    root: str, order: list[Tag], ends: dict[Tag, tuple[str, str]], mimics: dict[Tag, Mimic]
) -> tuple[dict[str, Frame], list[Joint]]:
    """Where each of the file's links is, and the moving links, as yet without their bodies."""
    held = {joint: value for joint in ends if (value := _held_at(joint, mimics)) is not None}
    freedoms = {joint: [] if joint in held else parts.freedoms(joint) for joint in ends}
    names = _coordinates([(joint, own[0]) for joint in ends for own in freedoms[joint]])
    indices = {key: index for index, key in enumerate(names)}
    frames, moving = {root: Frame(BASE, np.eye(3), np.zeros(3))}, {}
    for joint in order:
        parent, child = ends[joint]
        frame, friction = frames[parent].then(*parts.origin(joint)), joint.optional("dynamics")
        for _, prismatic, axis in parts.freedoms(joint) if joint in held else ():
            angle, travel = (0.0, held[joint]) if prismatic else (held[joint], 0.0)
            frame = frame.then(parts.turn(axis, angle), axis * travel)
        mimic = mimics.get(joint)
        for ending, prismatic, axis in freedoms[joint]:
            index = indices[joint, ending]
            moving[index] = Joint(
                joint.text("name"),
                names[joint, ending],
                child if ending == freedoms[joint][-1][0] else "",
                frame.link,
                prismatic,
                frame.rotation,
                frame.position,
                axis,
                Body(),
                friction.amount("damping", "0"),
                friction.amount("friction", "0"),
                parts.limits(joint),
                mimic and (indices[mimic.leader, ""], mimic.multiplier, mimic.offset),
            )
            frame = Frame(index, np.eye(3), np.zeros(3))
        frames[child] = frame
    return frames, [moving[index] for index in sorted(moving)]


def _coordinates(freedoms: list[tuple[Tag, str]]) -> dict[tuple[Tag, str], str]:
    names: dict[str, tuple[Tag, str]] = {}
    for joint, ending in freedoms:
        name = re.sub(r"[^A-Za-z0-9]+", "_", joint.text("name") + ending).strip("_")
        if not name[:1].isalpha() or name in ("t", "pi", "ground"):
            name = f"q_{name or len(names) + 1}"
        name = name if len(name) <= LONGEST_NAME else f"q_{len(names) + 1}"
        if name.endswith(("_dot", "_ddot")):
            name += "_q"
        if name in names:
            message = f'{joint} and {names[name][0]} would both give the coordinate "{name}"'
            raise joint.error(message, "rename one; only letters and digits tell names apart")
        names[name] = (joint, ending)
    return {freedom: name for name, freedom in names.items()}


def _tip(frames: dict[str, Frame], leaves: list[str], tip: str | None) -> Frame:
    if tip is None:
        moving = [name for name in leaves if frames[name].link != BASE]
        if len(moving) > 1:
            hint = f'add tip = "{moving[0]}", or another of ' + ", ".join(moving[1:8])
            raise Fault("the robot has several ends, so the key `tip` is needed", hint, ("urdf",))
        return frames[moving[0]]
    if tip not in frames:
        hint = suggestion(tip, frames, "the robot ends in " + ", ".join(leaves[:8]))
        raise Fault(f'the URDF file has no link named "{tip}"', hint, ("tip",))
    return frames[tip]
