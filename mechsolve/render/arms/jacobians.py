"""The Jacobian by velocities, by forces, by differentiation, and from the joints' axes."""

from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import ZERO, Sum, symbol, total
from mechsolve.derive.arms import propagation
from mechsolve.derive.arms.poses import joint_axes, tool_pose, transposed
from mechsolve.derive.arms.propagation import Wrench
from mechsolve.derive.arms.task import ALL, ANGULAR, LINEAR, live_rows
from mechsolve.render.arms import values
from mechsolve.render.arms.arrays import Item
from mechsolve.render.arms.figures import diagrams
from mechsolve.render.arms.notation import bold, in_frame, link_vector, position, unit_vector
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.arms.recursions import Recursion
from mechsolve.render.arms.rules import Rules, tool_load_name
from mechsolve.render.tex.display import Line

WAYS = ("velocities", "forces", "differentiation", "axes")


def row_names(rows: tuple[int, ...], letters: tuple[str, str] = ("v", r"\omega")) -> list[str]:
    return [f"{letters[row // 3]}_{'xyz'[row % 3]}" for row in rows]


def jacobian_name(page: ArmPage, frame: str) -> str:
    return in_frame(page.frame(frame), bold("J"))


def shown_rows(page: ArmPage, frame: str) -> tuple[int, ...]:
    """Without a planar arm's rows of zeros, or a kind of row that the task does not use."""
    asked, live = page.solved["task"].asked, live_rows(page.arm, frame)
    kind = next((k for k in (LINEAR, ANGULAR) if asked.rows and set(asked.rows) <= set(k)), ALL)
    rows = tuple(row for row in kind if row in live or len(live) > 3)
    own = asked.rows if asked.rows and (asked.frame or "base") == frame else ()
    return tuple(sorted({*rows, *own})) or kind


class Jacobian:
    """In one frame. The first section that reaches it prints it, and the others cite it."""

    def __init__(self, page: ArmPage, frame: str) -> None:
        self.page, self.frame, self.rows = page, frame, shown_rows(page, frame)
        self.name = jacobian_name(page, frame)
        self.fact = page.solved["geometry"][f"jacobian_{frame}"].rows(self.rows)
        self.row_names = row_names(self.rows)
        self.has_formula = page.prints(self.fact.formula)
        order = WAYS if frame == "tool" else (*WAYS[2:], *WAYS[:2])
        self.home = next(way for way in order if way in page.sections)

    @property
    def wanted(self) -> bool:
        """Where the Jacobian only serves another question, so does only that question's frame."""
        arm = self.page.arm
        asked = arm.find is None or {*WAYS, "jacobian"}.intersection(arm.find)
        frames = self.page.solved["task"].task.frame, arm.tool.frame
        return bool(asked) or self.frame in ("base", *frames)

    @property
    def ref(self) -> str:
        return self.page.ref(self.home, self.frame) if self.has_formula and self.wanted else ""

    @property
    def formula(self) -> list[Item]:
        if not self.has_formula:
            return []
        stem = in_frame(self.page.frame(self.frame), "J")
        label = self.page.label(self.home, self.frame)
        return self.page.matrix(self.name, self.fact.formula, stem, label=label)

    @property
    def numbers(self) -> list[Item]:
        return values.valued(self.page, self.name, self.fact)


def _common(page: ArmPage, way: str) -> dict[str, Any]:
    ways = [word for word in WAYS if word in page.sections]
    both = {frame: Jacobian(page, frame) for frame in ("base", "tool")}
    return {"way": way, "first": way == ways[0], "last": way == ways[-1], **both}


def velocities_view(page: ArmPage, solved: Any) -> dict[str, Any]:
    recursion, tip = Recursion(page, page.small), []
    if recursion.runs:
        twists = propagation.velocities(recursion.chain, recursion.keep)
        recursion.finish()
        if recursion.in_symbols and page.arm.tool.placement.origin:
            velocity = propagation.tool_twist(recursion.chain, twists).velocity
            assert page.symbolic
            recursion.steps["tip", -1] = velocity.map(page.symbolic.written)
            tip = _tip(page, recursion)
    return _common(page, "velocities") | {
        "recursion": recursion,
        "tip": tip,
        "figure": page.figure(diagrams.velocities, recursion.steps) if recursion.drawn else "",
    }


def _tip(page: ArmPage, recursion: Recursion) -> list[Item]:
    link, tool = page.frame(page.arm.tool.link), page.tool
    rule = rf"{link_vector('velocity', link)}+{link_vector('spin', link)}\times "
    names = [link_vector("velocity", tool, axis) for axis in range(3)]
    velocity = recursion.steps["tip", -1]
    return page.column(link_vector("velocity", tool), velocity, names, rule + position(link, tool))


def forces_view(page: ArmPage, solved: Any) -> dict[str, Any]:
    found, recursion = _common(page, "forces"), Recursion(page, page.small, static=True)
    found |= {"recursion": recursion, "axis": Rules(page).axis, "efforts": [], "figure": ""}
    rows = found["tool"].rows
    kinds = [("force", "moment")[row // 3] for row in ALL]
    names = {symbol(f"load_{row}_"): tool_load_name(page, kinds[row], row % 3) for row in rows}
    found["components"] = list(names.values())
    if not page.symbolic or not recursion.in_symbols:
        return found
    page.rename(names)
    parts = [Sum.of(symbol(f"load_{row}_")) if row in rows else ZERO for row in ALL]
    force, moment = Vector(*parts[:3]), Vector(*parts[3:])
    recursion.steps |= {("force", -1): force, ("moment", -1): moment}
    load = Wrench(*(part.map(recursion.chain.convert) for part in (force, moment)))
    propagation.joint_loads(recursion.chain, {}, load, recursion.keep)
    recursion.finish()
    if found["tool"].has_formula:
        columns = zip(page.arm.efforts, transposed(found["tool"].fact.formula), strict=True)
        found["efforts"] = [
            Line(page.tex(effort), page.formula(total(map(Sum.__mul__, column, names))))
            for effort, column in columns
        ]
    if recursion.drawn:
        found["figure"] = page.figure(diagrams.static_links, recursion.steps)
    return found


def differentiation_view(page: ArmPage, solved: Any) -> dict[str, Any]:
    found = _common(page, "differentiation")
    base, rates = found["base"], [dot(q) for q in page.arm.coordinates]
    lines = [
        Line(
            rf"\dot {page.tool_coordinates[row]}",
            page.formula(total(map(Sum.__mul__, entries, rates))),
        )
        for row, entries in zip(base.rows, base.fact.formula or (), strict=False)
        if row in LINEAR and page.is_short(base.fact.formula, 40)
    ]
    kinds = {"linear": base.rows[0] in LINEAR, "angular": base.rows[-1] in ANGULAR}
    return found | kinds | {"rates": lines, "point": position("0", page.tool)}


def axes_view(page: ArmPage, solved: Any) -> dict[str, Any]:
    items: list[Item] = []
    if page.symbolic and page.small:
        chain = page.symbolic.chain
        tip, axes = tool_pose(chain).origin, joint_axes(chain)
        for i in page.arm.chain(page.arm.tool.link):
            (point, axis), own = axes[i], page.frame(i)
            frame = page.frame(page.arm.links[i].parent if page.arm.convention == "standard" else i)
            name = in_frame("0", unit_vector(2, frame))
            items += page.column(name, axis, [f"Z_{{{frame}{c}}}" for c in "xyz"])
            if page.arm.links[i].revolute:
                entries = [rf"\rho_{{{own}{c}}}" for c in "xyz"]
                items += page.column(bold(r"\rho") + f"_{{{own}}}", tip - point, entries)
    letter = {"modified": unit_vector(2, "i"), "standard": unit_vector(2, "i-1")}
    axis_name = letter.get(page.arm.convention or "", rf"\hat{{{bold('K')}}}_i")
    return _common(page, "axes") | {"vectors": items, "axis": in_frame("0", axis_name)}
