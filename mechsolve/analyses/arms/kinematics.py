"""The links' transforms, and the pose of the tool."""

from collections.abc import Container
from dataclasses import dataclass
from functools import partial
from typing import Any

from sympy import Symbol

from mechsolve.algebra.spatial import Placement
from mechsolve.algebra.sums import ONE, ZERO
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import (
    Answer,
    ArmView,
    Column,
    LinkTable,
    Outline,
    both_answers,
    heading,
    in_a_row,
)
from mechsolve.derive.arms.poses import joint_axes, poses
from mechsolve.document.mathematics import Name
from mechsolve.document.notation import Notation
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.verify.arms.direct import Direct
from mechsolve.verify.arms.facts import fact

MOST_TERMS = 40  # of a product of transforms that is shown on the way to the last
ENTRY = Name("t")


@dataclass(frozen=True)
class KinematicsView(ArmView):
    template = "arms/kinematics"

    legend: Phrase | None
    freedoms: list[Name]
    transforms: list[Step]
    products: list[Step]
    origins: LinkTable | None
    tool: str
    carrier: str
    offset: Step | None
    pose: list[Step]
    numbers: list[Step]


def view(page: ArmPage) -> KinematicsView:
    page.abbreviate()
    arm, facts = page.arm, page.solved["geometry"]
    P, R = page.position(None, "tool"), page.rotation(None, "tool")
    position, rotation = facts["tool_position"], facts["tool_rotation"]
    pose = []
    if page.prints(position.formula):
        pose += page.column(P, position.formula, page.tool_coordinates)
    if page.prints(rotation.formula):
        pose += page.matrix(R, rotation.formula, Name("r"))
    numbers = page.valued(P, position) + page.valued(R, rotation)
    offset = None
    if page.symbolic and (origin := arm.tool.placement.origin):
        offset = page.step(page.position(arm.tool.link, "tool"), in_a_row(map(page.inline, origin)))
    words = legend(page, arm.coordinates)
    answers = [Answer(words)] if words else []
    if page.is_asked("kinematics"):
        answers += both_answers(page, heading("pose"), pose, numbers)
    return KinematicsView(
        Outline.of(page),
        answers,
        legend=words,
        freedoms=list(map(page.name, arm.freedoms)),
        transforms=_transforms(page) if page.symbolic else [],
        products=_products(page) if page.symbolic else [],
        origins=_origins(page) if page.at_state and not page.symbolic else None,
        tool=page.tool,
        carrier=page.frame(arm.tool.link),
        offset=offset,
        pose=pose,
        numbers=numbers,
    )


def legend(page: ArmPage, angles: Container[Symbol | None]) -> Phrase | None:
    """What the page's short names for sines and cosines stand for."""
    in_full, names = Printer(Notation(page.arm), inline=True), page.short_names
    steps = tuple(page.step(names[atom], in_full(atom)) for atom in notation.legend(names, angles))
    return Phrase("arms.legend", steps=steps) if steps else None


def _homogeneous(placement: Placement) -> list[list[Any]]:
    rows = [[*row, p] for row, p in zip(placement.rotation, placement.origin, strict=True)]
    return [*rows, [ZERO, ZERO, ZERO, ONE]]


def _transforms(page: ArmPage) -> list[Step]:
    assert page.symbolic
    return [
        step
        for i, link in enumerate(page.symbolic.chain.members)
        for step in page.matrix(page.transform(link.parent, i), _homogeneous(link.placement), ENTRY)
    ]


def _products(page: ArmPage) -> list[Step]:
    """Those that are short, outward from the base."""
    assert page.symbolic
    at, found = poses(page.symbolic.chain), []
    for i in page.arm.chain(page.arm.tool.link)[1:]:
        parent, rows = page.arm.links[i].parent, _homogeneous(at[i].map(page.symbolic.written))
        if page.frame(i) == page.tool or not page.is_short(rows, MOST_TERMS):
            break
        product = page.transform(None, parent) * page.transform(parent, i)
        whole, *entries = page.matrix(page.transform(None, i), rows, ENTRY, product)
        if not entries:
            found.append(whole)
    return found


def _origins(page: ArmPage) -> LinkTable:
    def entry(arm: Direct, link: int, part: int, axis: int) -> float:
        return (arm.joint, arm.axis)[part](link)[axis]

    columns, links = [], range(len(page.arm.links))
    for part, vectors in enumerate(zip(*joint_axes(page.solution.now), strict=True)):
        rows = fact(None, None, [list(vector) for vector in vectors]).numbers
        unit = page.ratio_unit(dim.NUMBER if part else dim.LENGTH)
        for axis, letter in enumerate("xyz"):
            meanings = [page.truth(partial(entry, link=i, part=part, axis=axis)) for i in links]
            name = Name("K", letter) if part else Name(letter)
            columns.append(Column(name, unit, [row[axis] for row in rows], meanings))
    return LinkTable.of(page, columns)
