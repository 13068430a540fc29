"""The Jacobian by velocities, by forces, by differentiation, and from the joints' axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import ZERO, Sum, symbol, total
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation, rules
from mechsolve.analyses.arms.needs import JACOBIANS
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.recursions import LinkSteps, Recursion
from mechsolve.analyses.arms.shared import (
    Answer,
    ArmView,
    LinkTable,
    Outline,
    both_answers,
    effort_names,
    heading,
)
from mechsolve.derive.arms import propagation
from mechsolve.derive.arms.poses import joint_axes, tool_pose, transposed
from mechsolve.derive.arms.propagation import Wrench
from mechsolve.derive.arms.task import ALL, ANGULAR, LINEAR, live_rows
from mechsolve.document import mathematics as m
from mechsolve.document.figures import AsDrawn, Figure
from mechsolve.document.mathematics import Accent, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.figures import arms as figures
from mechsolve.model.arm_vectors import TOOL
from mechsolve.model.arm_vectors import LinkVector as V
from mechsolve.verify.arms.direct import Direct
from mechsolve.verify.arms.gate import JACOBIAN
from mechsolve.verify.reading import Point, meant

MOST_TERMS_DIFFERENTIATED = 40
MOTION, LOAD = (V.ANGULAR_VELOCITY, V.VELOCITY), (V.FORCE, V.MOMENT)


def row_names(rows: Sequence[int], letters: tuple[str, str] = ("v", "omega")) -> list[Name]:
    return [Name(letters[row // 3], "xyz"[row % 3]) for row in rows]


def jacobian_name(page: ArmPage, frame: str, rows: Sequence[int]) -> Name:
    means = page.truth(lambda arm: arm.jacobian(frame)[list(rows)])
    return notation.bold("J", "", page.frame(frame), means)


@dataclass(frozen=True)
class Jacobian:
    """In one frame, as one section has it."""

    frame: str
    name: Name
    rows: list[Name]
    home: str  # the section that prints it; the others cite it
    is_here: bool
    ref: Reference | None
    formula: list[Step]
    numbers: list[Step]


class JacobianInFrame:
    """The first section that reaches it prints it."""

    def __init__(self, page: ArmPage, frame: str) -> None:
        self.page, self.frame, self.rows = page, frame, _shown_rows(page, frame)
        self.fact = page.solved["geometry"][f"jacobian_{frame}"].rows(self.rows)
        self.has_formula = page.prints(self.fact.formula)
        order = JACOBIANS if frame == "tool" else (*JACOBIANS[2:], *JACOBIANS[:2])
        self.home = next(way for way in order if way in page.sections)

    @property
    def wanted(self) -> bool:
        """Where the Jacobian only serves another question, so does only that question's frame."""
        arm = self.page.arm
        asked = arm.find is None or {*JACOBIANS, "jacobian"}.intersection(arm.find)
        frames = self.page.solved["task"].task.frame, arm.tool.frame
        return bool(asked) or self.frame in ("base", *frames)

    @property
    def ref(self) -> Reference | None:
        return self.page.ref(self.home, self.frame) if self.has_formula and self.wanted else None

    def seen_from(self, way: str) -> Jacobian:
        page, here = self.page, self.home == way and self.wanted
        name, formula = jacobian_name(page, self.frame, self.rows), []
        if here and self.has_formula:
            stem, label = Name("J", frame=name.frame), page.label(self.home, self.frame)
            formula = page.matrix(name, self.fact.formula, stem, label=label)
        numbers = page.valued(name, self.fact) if here else []
        rows = row_names(self.rows)
        return Jacobian(self.frame, name, rows, self.home, here, self.ref, formula, numbers)


def _shown_rows(page: ArmPage, frame: str) -> tuple[int, ...]:
    """Without a planar arm's rows of zeros, or a kind of row that the task does not use."""
    asked, live = page.solved["task"].asked, live_rows(page.arm, frame)
    kind = next((k for k in (LINEAR, ANGULAR) if asked.rows and set(asked.rows) <= set(k)), ALL)
    rows = tuple(row for row in kind if row in live or len(live) > 3)
    own = asked.rows if asked.rows and (asked.frame or "base") == frame else ()
    return tuple(sorted({*rows, *own})) or kind


@dataclass(frozen=True)
class Way:
    """What all four sections say."""

    reached: Jacobian  # in the frame that the method works in
    other: Jacobian
    rotation: Name  # from the first frame into the second
    is_first: bool
    is_last: bool
    is_exact: bool
    is_worked: bool  # in symbols or in numbers

    @classmethod
    def of(cls, page: ArmPage, way: str, frame: str) -> "Way":
        ways = [word for word in JACOBIANS if word in page.sections]
        other = "base" if frame == "tool" else "tool"
        return cls(
            reached=JacobianInFrame(page, frame).seen_from(way),
            other=JacobianInFrame(page, other).seen_from(way),
            rotation=notation.between("R", page.frame(other), page.frame(frame)),
            is_first=way == ways[0],
            is_last=way == ways[-1],
            is_exact=page.is_exact(JACOBIAN),
            is_worked=bool(page.symbolic) or page.at_state,
        )

    def answers(self, page: ArmPage) -> list[Answer]:
        found = []
        for own in (self.reached, self.other):
            words = heading("jacobian", frame=own.frame, rows=tuple(own.rows))
            found += both_answers(page, words, own.formula, own.numbers)
        return found


@dataclass(frozen=True)
class VelocitiesView(ArmView):
    template = "arms/velocities"

    way: Way
    rules: list[Step]
    has_names: bool
    links: list[LinkSteps]
    rates: list[Name]
    carrier: str
    tip: list[Step]
    numbers: LinkTable | None
    figure: Figure | None
    flat: AsDrawn[bool]


def by_velocities(page: ArmPage) -> VelocitiesView:
    arm, recursion, tip = page.arm, Recursion(page, page.small), []
    if recursion.runs:
        twists = propagation.velocities(recursion.chain, recursion.keep)
        recursion.finish()
        if page.symbolic and recursion.in_symbols and arm.tool.placement.origin:
            velocity = propagation.tool_twist(recursion.chain, twists).velocity
            recursion.steps["tip", TOOL] = velocity = velocity.map(page.symbolic.written)
            tip = _tip(page, velocity)
    way = Way.of(page, "velocities", "tool")
    return VelocitiesView(
        Outline.of(page),
        way.answers(page),
        way=way,
        rules=rules.general(page, MOTION),
        has_names=recursion.has_names,
        links=[recursion.link(i, MOTION) for i in arm.outward if recursion.in_symbols],
        rates=[page.name(dot(q)) for q in arm.coordinates],
        carrier=page.frame(arm.tool.link),
        tip=tip,
        numbers=recursion.table(*MOTION) if recursion.in_numbers else None,
        figure=figures.velocity_figure(page.drawing, recursion.steps) if recursion.drawn else None,
        flat=page.drawing.is_planar,
    )


def _tip(page: ArmPage, velocity: Vector) -> list[Step]:
    link = page.arm.tool.link
    swing = m.cross(page.link_vector(V.ANGULAR_VELOCITY, link), page.position(link, "tool"))
    entries = [page.link_vector(V.VELOCITY, "tool", axis) for axis in range(3)]
    rule = page.link_vector(V.VELOCITY, link) + swing
    return page.column(page.link_vector(V.VELOCITY, "tool"), velocity, entries, rule)


@dataclass(frozen=True)
class ForcesView(ArmView):
    template = "arms/forces"

    way: Way
    components: list[Name]
    rules: list[Step]
    explains_rules: bool
    has_names: bool
    links: list[LinkSteps]
    axis: Name
    tool: str
    efforts: list[Step]
    figure: Figure | None
    flat: AsDrawn[bool]


def by_forces(page: ArmPage) -> ForcesView:
    arm, whole = page.arm, JacobianInFrame(page, "tool")
    symbols = {row: symbol(f"load_{row}_") for row in whole.rows}
    names = {s: rules.tool_load_name(page, LOAD[row // 3], row % 3) for row, s in symbols.items()}
    parts = [Sum.of(symbols[row]) if row in symbols else ZERO for row in ALL]

    def load(direct: Direct, point: Point) -> list[Any]:
        own = meant(parts, point).value.ravel()
        return [direct.rotation("tool") @ own[:3], direct.rotation("tool") @ own[3:]]

    def held(point: Point) -> Any:
        return page.truth(lambda direct: direct.static_efforts(*load(direct, point)))

    recursion, efforts = Recursion(page, page.small, load), []
    if recursion.in_symbols:
        page.rename(names)
        force, moment = Vector(*parts[:3]), Vector(*parts[3:])
        recursion.steps |= {(V.FORCE, TOOL): force, (V.MOMENT, TOOL): moment}
        wrench = Wrench(*(part.map(recursion.chain.convert) for part in (force, moment)))
        propagation.joint_loads(recursion.chain, {}, wrench, recursion.keep)
        recursion.finish()
        if whole.has_formula:
            columns = zip(effort_names(page, held), transposed(whole.fact.formula), strict=True)
            efforts = [
                page.step(effort, page.formula(total(map(Sum.__mul__, column, names))))
                for effort, column in columns
            ]
    way = Way.of(page, "forces", "tool")
    return ForcesView(
        Outline.of(page),
        way.answers(page),
        way=way,
        components=list(names.values()),
        rules=rules.general(page, LOAD, static=True),
        explains_rules="velocities" not in page.sections and arm.convention != "modified",
        has_names=recursion.has_names,
        links=[recursion.link(i, LOAD) for i in reversed(arm.outward) if recursion.in_symbols],
        axis=rules.general_axis(page),
        tool=page.tool,
        efforts=efforts,
        figure=figures.statics_figure(page.drawing, recursion.steps) if recursion.drawn else None,
        flat=page.drawing.is_planar,
    )


@dataclass(frozen=True)
class DifferentiationView(ArmView):
    template = "arms/differentiation"

    way: Way
    linear: bool
    angular: bool
    point: Name
    coordinates: list[Name]
    rates: list[Step]


def by_differentiation(page: ArmPage) -> DifferentiationView:
    whole, way = JacobianInFrame(page, "base"), Way.of(page, "differentiation", "base")
    velocity = Name("v", means=page.truth(lambda arm: arm.origin("tool", 1)))
    rates, steps = [dot(q) for q in page.arm.coordinates], []
    if page.is_short(whole.fact.formula, MOST_TERMS_DIFFERENTIATED):
        for row, entries in zip(whole.rows, whole.fact.formula, strict=True):
            if row in LINEAR:
                name = replace(page.tool_coordinates[row], accent=Accent.DOT)
                formula = page.formula(total(map(Sum.__mul__, entries, rates)))
                steps.append(page.step(name.meaning(matrices.part_of(velocity, row)), formula))
    return DifferentiationView(
        Outline.of(page),
        way.answers(page) if page.is_asked("differentiation") else [],
        way=way,
        linear=whole.rows[0] in LINEAR,
        angular=whole.rows[-1] in ANGULAR,
        point=page.position(None, "tool"),
        coordinates=page.tool_coordinates,
        rates=steps,
    )


@dataclass(frozen=True)
class AxesView(ArmView):
    template = "arms/axes"

    way: Way
    axis: Name
    vectors: list[Step]


def by_axes(page: ArmPage) -> AxesView:
    def lever(arm: Direct, link: int) -> Any:
        return arm.origin("tool") - arm.joint(link)

    arm, way, steps = page.arm, Way.of(page, "axes", "base"), []
    standard = arm.convention == "standard"
    if page.symbolic and page.small:
        tip, axes = tool_pose(page.symbolic.chain).origin, joint_axes(page.symbolic.chain)
        for i in arm.chain(arm.tool.link):
            (point, axis), own = axes[i], page.frame(i)
            frame = page.frame(arm.links[i].parent if standard else i)
            Z = notation.unit_vector("Z", frame, "0", page.truth(partial(Direct.axis, link=i)))
            steps += page.column(Z, axis, [Name("Z", (frame, c)) for c in "xyz"])
            if arm.links[i].revolute:
                rho = notation.bold("rho", own, "", page.truth(partial(lever, link=i)))
                steps += page.column(rho, tip - point, [Name("rho", (own, c)) for c in "xyz"])
    name = notation.unit_vector("Z" if arm.convention else "K", "i-1" if standard else "i", "0")
    return AxesView(Outline.of(page), way.answers(page), way=way, axis=name, vectors=steps)
