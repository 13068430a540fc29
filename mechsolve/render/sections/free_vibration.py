"""The solution in time of one linear equation without forcing, from the initial state."""

from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.model import dimensions as dim
from mechsolve.render.page import Page
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import bracketed, signed_sum
from mechsolve.simulate.modes import free_motion

SMALL_TURN = 0.25  # radians


def view(page: Page, name: str) -> dict[str, Any] | None:
    """`name` is how the coordinate's small part is written."""
    mechanism, start, about = page.mechanism, page.solution.start, page.solution.equilibria[0]
    alone = (
        len(about.model.point) == 1
        and not any(about.model.forcing)
        and not page.derivation.friction_contacts
    )
    if not (start and alone and about.vibration.frequencies and about.vibration.stable):
        return None
    (q,) = mechanism.independent
    shift, speed = start[q] - about.position[q], start[dot(q)]
    if not mechanism.initial or not (shift or speed):
        return None
    motion = free_motion(about.vibration, shift, speed)
    turns = mechanism.coordinates[q] == dim.ANGLE
    row = page.derivation.rows[q].equation.residual
    exact = not any(row.diff(s).has(mechanism.variables) for s in (q, dot(q)))
    if not exact and not (turns and abs(complex(*motion.amplitudes)) < SMALL_TURN):
        return None
    unit = (mechanism.units.coherent if turns else page.unit)(mechanism.coordinates[q])
    decay = rf"\mathrm{{e}}^{{{numbers.number(motion.decay)}t}}" * bool(motion.decay)
    rate = numbers.number(motion.rate)
    shapes = {
        "oscillating": (rf"\cos{rate}t", rf"\sin{rate}t"),
        "critical": ("", "t"),
        "creeping": (rf"\cosh{rate}t", rf"\sinh{rate}t"),
    }[motion.kind]
    terms = signed_sum(
        (size < 0, f"{numbers.number(abs(size) / unit.in_si)}{shape}")
        for size, shape in zip(motion.amplitudes, shapes, strict=True)
        if size
    )
    whole = decay + bracketed(terms)
    return {
        "lines": [Line(f"{name}(t)", numbers.with_unit(whole, unit.text or "rad"))],
        "exact": exact,
    }
