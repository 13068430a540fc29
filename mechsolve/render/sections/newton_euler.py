"""Each free body with its numbered balances."""

import cmath
import math
from collections.abc import Callable
from typing import Any

from mechsolve.algebra.rates import ddot
from mechsolve.algebra.sums import Sum, hold, inside
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI, is_wave
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.free_bodies import Balance, FreeBody
from mechsolve.model.faces import Load
from mechsolve.model.forces import Connector, Spring
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Particle
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.free_body import free_body_figure, moment_arms
from mechsolve.render.page import Page
from mechsolve.render.sections.elimination import SECTION, steps
from mechsolve.render.sections.frames import Frames
from mechsolve.render.tex import display
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import unmarked

MARK = 26.0  # the width of a sign mark, in points


def view(page: Page) -> dict[str, Any]:
    mechanism, derivation = page.mechanism, page.derivation
    method, names = derivation.newton_euler, derivation.names
    free_bodies = [free for free in _shown(page) if free.balances]
    unknown = [ddot(q) for q in mechanism.coordinates if q not in mechanism.motion]
    unknown += [name for free in free_bodies for name in free.reactions]
    unknown += [*names.tensions, *names.frictions.values()]
    unknown += [p for q, p in names.drives.items() if mechanism.owners[q] not in page.unasked]
    return {
        **diagrams(page),
        "unknowns": page.symbols(unknown),
        "balance_count": sum(len(free.balances) for free in free_bodies),
        "steps": steps(page),
        "eliminates": bool(names.tensions) or any(step.removed for step in method.reduced),
    }


def _shown(page: Page) -> list[FreeBody]:
    free_bodies = page.derivation.newton_euler.free_bodies.values()
    return [free for free in free_bodies if free.body not in page.unasked]


def diagrams(page: Page, drawing_of: Callable[[Body], Drawing] | None = None) -> dict[str, Any]:
    """What the macros of free-bodies.tex.j2 take."""
    frames, free_bodies = Frames(page), _shown(page)
    return {
        "joints": [
            {
                "body": free.body,
                "on_cord": free.on_cord,
                "names": {r.stem: page.tex(name) for name, r in free.reactions.items()},
            }
            for free in free_bodies
        ],
        "lengths": [
            _length(page, frames, atom, force) for atom, (_, force) in page.lengths.items()
        ],
        "bodies": [
            _free_body(page, frames, free, drawing_of(free.body) if drawing_of else page.drawing)
            for free in free_bodies
            if free.balances
        ],
    }


def _length(page: Page, frames: Frames, atom: Any, force: Connector) -> dict[str, Any]:
    gap = force.gap(page.derivation.newton_euler.movement)
    name = page.tex(Sum.of(atom))
    return {
        "force": force,
        "name": name,
        "lines": [
            Line(rf"\boldsymbol{{{name}}}", frames.cartesian(gap)),
            Line(f"{name}^2", page.math(inside(atom)), page.label(SECTION, atom)),
        ],
    }


def _free_body(page: Page, frames: Frames, free: FreeBody, drawing: Drawing) -> dict[str, Any]:
    body, movement = free.body, page.derivation.newton_euler.movement
    light_guide = not body.shape.mass and isinstance(body.shape, Particle)
    moment = next((balance for balance in free.balances if balance.axis is None), None)
    return {
        "body": body,
        "figure": None if light_guide else free_body_figure(drawing, free).tikz,
        "equations": _balances(page, frames, free),
        "kinematics": page.ref("kinematics", "acceleration", body.com)
        if len(movement.acceleration_terms(body.com)) > 1 and body.shape.mass
        else "",
        "count": len(free.balances),
        "accelerates": bool(movement.acceleration(body.com)),
        "turns": bool(movement.omega(body.name)),
        "pivot": free.moment_point
        if free.moment_point not in (None, body.com) and moment_arms(page.drawing, free)
        else None,
        "swings": bool(moment and moment.equation.rhs),
        "clockwise": moment.sense < 0 if moment else None,
        "springs": [_spring(page, load) for load in free.loads if isinstance(load.source, Spring)],
    }


def _spring(page: Page, load: Load) -> dict[str, Any]:
    spring, movement = load.source, page.derivation.newton_euler.movement
    assert isinstance(spring, Spring)
    extension = spring.extension(movement)
    if spring.along is not None:
        # The file leaves open which side of a block a spring is on, so the figure decides.
        route = next(r for r in page.drawing.routes if any(tie is spring for tie in r.ties))
        forward = Vec.unit(spring.along).at(page.drawing.sketch.values) / route.heading
        reversed_ = route.ends[0].body != spring.between[0].body
        extension *= -1 if (forward.real < 0) != reversed_ else 1
    extension = hold(tidy(extension))
    size = -extension if extension.negative else extension
    content = inside(size.expr) if size.expr.is_Function and not is_wave(size.expr) else size
    other = next(end.body for end in spring.between if end.body != load.body)
    ends = {end.body for end in spring.between}
    parallel = [f for f in page.mechanism.forces if isinstance(f, Spring) and f is not spring]
    alone = not any({end.body for end in f.between} == ends for f in parallel)
    name = page.element(spring)
    return {
        "name": f"spring to {page.the(other)}"
        if alone and name.endswith(" spring") and not spring.name
        else name,
        "stretched": not extension.negative,
        "amount": page.tex(content),
    }


def _moment_law(page: Page, free: FreeBody, balance: Balance) -> str:
    assert free.moment_point is not None
    letter = page.drawing.letter(free.moment_point)
    about = f"_{{{letter}}}" if letter else ""
    spin = hold(page.derivation.newton_euler.movement.turns[free.body.name].alpha * balance.sense)
    alpha = page.tex(spin) if spin.lone_symbol is not None else page.angular_acceleration
    inertia = _if_short(page, balance) or f"I{about} {alpha}"
    return rf"\signturn{{{balance.sense}}}\textstyle\sum M{about}={inertia}"


def _force_law(page: Page, frames: Frames, free: FreeBody, balance: Balance) -> str:
    assert balance.axis is not None
    heading = round(math.degrees(cmath.phase(balance.axis.at(page.drawing.sketch.values))))
    ((size, angle), *others) = balance.axis.parts
    named = None if others else frames.unit(angle + (PI if size.negative else Sum()))
    along = balance is free.balances[0] and len([b for b in free.balances if b.axis]) > 1
    curved = free.body.joint.kind in ("track", "path")
    axis = named[2] if named and not curved else "t" if along else "n"
    inertia = (
        _if_short(page, balance) or rf"{page.inline.factor(free.body.shape.mass)}\,a_{{{axis}}}"
    )
    return rf"\signmark{{{heading}}}\textstyle\sum F_{{{axis}}}={inertia}"


def _if_short(page: Page, balance: Balance) -> str | None:
    """The inertia side itself, where it is as short as its general form."""
    rhs = balance.equation.rhs
    return (
        page.math(rhs).replace(r"\frac", r"\tfrac")
        if len(rhs) < 2 and width(page.math(rhs)) < 35
        else None
    )


def _balances(page: Page, frames: Frames, free: FreeBody) -> str:
    """Sign mark, law, the equation and its number; the law gets its own line if room is short."""
    laws = [
        unmarked(_force_law(page, frames, free, b) if b.axis else _moment_law(page, free, b))
        for b in free.balances
    ]
    lines = [page.line(balance.equation, SECTION, balance.equation) for balance in free.balances]
    law_width = MARK + max(
        width(law[law.index("}") + 1 :].replace(r"\textstyle", "")) for law in laws
    )
    room = LINE + 20 - law_width - 20
    if (
        max(width(line.left) for line in lines)
        + max(width(line.right or "") for line in lines)
        + 14
        <= room
    ):
        rows = [
            rf"&{law}\qquad&{unmarked(f'{line.left}&={line.right}')}\label{{{line.label}}}"
            for law, line in zip(laws, lines, strict=True)
        ]
        return "\\begin{alignat}{2}\n" + "\\\\*[3pt]\n".join(rows) + "\n\\end{alignat}"
    rows = []
    for law, line in zip(laws, lines, strict=True):
        (own,) = display.rows([line], room, flush=True)
        rows.append(rf"&{law}\qquad&" + "\\notag\\\\*\n&&".join(own) + rf"\label{{{line.label}}}")
    return "\\begin{alignat}{2}\n" + "\\\\[3pt]\n".join(rows) + "\n\\end{alignat}"
