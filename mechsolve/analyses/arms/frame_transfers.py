"""Velocities and loads carried from one frame to another."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Matrix, Vector, skew
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, answer, given_vector, heading
from mechsolve.derive.arms.transfers import Carried
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math, Meaning, Name
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_questions import Transfer
from mechsolve.verify.arms.direct import Frame, turned
from mechsolve.verify.arms.facts import Fact, evaluated
from mechsolve.verify.arms.frames import transfer_facts
from mechsolve.verify.arms.terms import in_authors_names
from mechsolve.verify.reading import Point, read

_CARRIED = {
    "velocity": ("v", dim.SPEED),
    "angular_velocity": ("omega", dim.RATE),
    "force": ("f", dim.FORCE),
    "moment": ("n", dim.TORQUE),
}


@dataclass(frozen=True)
class Turn:
    axis: Name
    angle: Step


@dataclass(frozen=True)
class Posed:
    """What the statement says of a transfer."""

    loose: bool  # its frames are A and B, and no arm's
    source: str
    target: str
    origin: Step
    turns: list[Turn]
    given: list[Step]


@dataclass(frozen=True)
class Worked:
    posed: Posed
    pose: list[Step]
    transforms: dict[str, list[Step]]  # of the "velocity" and of the "force"
    results: list[Step]
    numbers: list[Step]


@dataclass(frozen=True)
class TransfersView(ArmView):
    template = "arms/transfers"

    cases: list[Worked]


def posed(page: ArmPage, asked: Transfer) -> Posed:
    source, target = (page.tool if name == "tool" else name for name in asked[:2])
    turns = [
        Turn(
            notation.unit_vector("XYZ"[axis], ""),
            page.alone(page.angle(in_authors_names(page.arm, angle)), angle),
        )
        for axis, angle in asked.turns
    ]
    given = [
        page.step(_name(key, source, list(vector)), given_vector(page, vector, _CARRIED[key][1]))
        for key, vector in _given(asked).items()
    ]
    origin = page.alone(given_vector(page, asked.position, dim.LENGTH), list(asked.position))
    return Posed(asked.source in ("A", "B"), source, target, origin, turns, given)


def view(page: ArmPage) -> TransfersView:
    cases = [_worked(page, carried) for carried in page.solved["transfers"].values()]
    return TransfersView(Outline.of(page), [a for case in cases for a in _answers(case)], cases)


def _answers(case: Worked) -> list[Answer]:
    if case.posed.given:
        results = answer(heading("in_frame", frame=case.posed.target), case.results)
        return results + answer("given_values", case.numbers)
    pairs = case.transforms.items()
    return [a for kind, steps in pairs for a in answer(heading("transform", kind=kind), steps)]


def _given(asked: Transfer) -> dict[str, Vector]:
    vectors = *(asked.twist or (None, None)), *(asked.wrench or (None, None))
    return {key: own for key, own in zip(_CARRIED, vectors, strict=True) if own is not None}


def _name(key: str, frame: str, means: Meaning) -> Name:
    return notation.bold(_CARRIED[key][0], frame, frame, means)


def _pose(page: ArmPage, asked: Transfer) -> tuple[Meaning, Meaning]:
    """The target frame's rotation and origin in the source frame, by the second method."""

    def frame(name: str) -> Frame:
        return name if name == "tool" else int(name) - 1 if int(name) else None

    def loose(point: Point) -> Any:
        pose = np.eye(4)
        pose[:3, :3] = turned((axis, evaluate(angle, point)) for axis, angle in asked.turns)
        pose[:3, 3] = [evaluate(part, point) for part in asked.position]
        return pose if asked.source == "A" else np.linalg.inv(pose)

    if asked.source in ("A", "B"):
        return lambda point: loose(point)[:3, :3], lambda point: loose(point)[:3, 3]
    source, target = frame(asked.source), frame(asked.target)
    return page.rotation(source, target).means, page.position(source, target).means


def _worked(page: ArmPage, carried: Carried) -> Worked:
    asked, facts = carried.asked, transfer_facts(page.arm, carried)
    said, given, (rotation, origin) = posed(page, asked), _given(asked), _pose(page, asked)
    a, b = said.source, said.target
    known = facts["velocity_transform"].numbers is not None and (said.loose or page.at_state)
    in_symbols = not known or (
        _is_in_symbols(page, asked) and page.is_short(facts["velocity_transform"].formula)
    )

    def shown(name: Math, own: Fact, letter: str) -> list[Step]:
        if not in_symbols and own.numbers is not None:
            return page.valued(name, own, always=True)
        if isinstance(own.formula[0], list):
            return page.matrix(name, own.formula, Name(letter))
        return page.column(name, own.formula, [Name(letter, c) for c in "xyz"])

    def square(rows: Matrix, dimension: dim.Dimension) -> Fact:
        return evaluated([[dimension] * 3] * 3, [list(row) for row in rows], page.arm)

    R, P = notation.between("R", a, b, rotation), notation.bold("P", b, a, origin)
    pose = shown(R, square(carried.placement.rotation, dim.NUMBER), "r")
    pose += shown(m.Skew(P), square(skew(carried.placement.origin), dim.LENGTH), "p")
    # The laws that the section quotes give every other name its meaning.
    into, lever, zero = m.Transposed(R), -(m.Transposed(R) * m.Skew(P)), m.of(0)
    blocks = {"velocity": [[into, lever], [zero, into]], "force": [[into, zero], [lever, into]]}
    transforms = {}
    for kind, rows in blocks.items():
        T = replace(notation.between("T", b, a, partial(read, m.matrix(rows))), sub=kind[0])
        if kind in given or not given:
            transforms[kind] = shown(T, facts[f"{kind}_transform"], "t")
    v, omega, f, n = (_name(key, a, list(given.get(key, ()))) for key in _CARRIED)
    laws = dict(zip(_CARRIED, (v + m.cross(omega, P), omega, f, n - m.cross(P, f)), strict=True))
    results, numbers = [], []
    for key in given:
        name = _name(key, b, partial(read, into * laws[key]))
        results += shown(name, facts[key], name.letter)
        if in_symbols and known:
            numbers += page.valued(name, facts[key], always=True)
    return Worked(said, pose, transforms, results, numbers)


def _is_in_symbols(page: ArmPage, asked: Transfer) -> bool:
    """Numbers that were typed with their units have no place in a formula."""
    parts = [part for vector in (asked.position, *_given(asked).values()) for part in vector]
    typed = any(part and not part.symbols for part in parts)
    typed |= any(in_authors_names(page.arm, angle) != angle for _, angle in asked.turns)
    return not typed and (asked.source in ("A", "B") or page.symbolic is not None)
