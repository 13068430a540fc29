"""An arm's small motions and mode shapes, through the sections that mechanisms have."""

from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.analyses.arms.stick_plots import modes_plot
from mechsolve.document.words import RawTeX
from mechsolve.render.arms.motion import wording
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.sections.frequencies import frequency_symbol, stability
from mechsolve.render.sections.linearization import numeric_matrices, small_motions
from mechsolve.render.sections.vibration import mode_table
from mechsolve.render.tex import numbers
from mechsolve.verify.arms.motion import ArmMotion

MOST_MODES_DRAWN = 6
MOST_TABULATED = 8  # coordinates up to which every root and every mode is given
LONGEST_SHAPE = 24  # coordinates


def linearization_view(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    about, free = motion.equilibria[0], motion.drive.free(page.arm)
    held = about.model.held
    resting = [j for j in motion.dynamics.free if not held[dot(page.arm.links[j].coordinate)]]
    facts = {"dry": any(motion.dynamics.rig.coulomb[j] for j in resting)}
    if motion.driven:
        facts |= small_motions(page, motion.driven.governing, motion.equilibria, page.math)
        cited = wording.cited_equations(page, free, "accelerations")
        return facts | {"cited": cited, "tilt": motion.tilt and _tilt(page, motion)}
    given = [*page.arm.inputs, *motion.drive.motion]
    shown = [name for name, value in held.items() if value or name in given]
    return (
        facts
        | stability(page, motion.equilibria)
        | {
            "steady": any(value for name, value in held.items() if name in page.arm.rates),
            "held": [
                f"{page.tex(name)}={wording.value(page, held[name], page.arm.dimension_of(name))}"
                for name in shown
            ],
            "state": wording.settings(page, about.position),
            "many": len(free) > MOST_TABULATED,
            "stable": about.vibration.stable,
            "numbers": numeric_matrices(page, about),
            "single": None,
            "pair": None,
            "tilt": None,
        }
    )


def _tilt(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    tilt, found = motion.tilt, motion.equilibria[0].vibration
    assert tilt is not None
    ratio = rf"\{tilt.function} {page.tex(tilt.angle)}={page.math.whole(tilt.value)}"
    number = numbers.number(evaluate(tilt.value, found.values))
    oscillates = tilt.square is not None and (found.frequencies or not page.arm.has_numbers)
    return {
        "factored": page.math.whole(tilt.factored) + "=0" if len(tilt.factored.atoms) > 1 else None,
        "ratio": ratio + f"={number}" * (page.arm.has_numbers and bool(tilt.value.symbols)),
        "bounded": tilt.function != "tan" and bool(tilt.value.symbols),
        "value": page.tex(-tilt.value if tilt.value.negative else tilt.value),
        "signed": len(tilt.value.opened()) > 1,
        "square": f"{frequency_symbol(page)}_n^2={page.math.whole(tilt.square)}"
        if tilt.square and oscillates
        else None,
    }


def modes_view(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    facts = mode_table(page, motion.equilibria[0])
    count = len(motion.dynamics.free)
    facts["omitted"] = count > MOST_TABULATED and len(facts["modes"]) > MOST_MODES_DRAWN
    if facts["omitted"]:
        facts["modes"] = facts["modes"][:MOST_MODES_DRAWN]
    if count > LONGEST_SHAPE:
        facts["coordinates"] = []
    if not facts["modes"] or page.brief:
        return facts
    titles = [RawTeX(title.partition(": ")[2]) for title in facts["titles"][:MOST_MODES_DRAWN]]
    return facts | {"figure": str(page.write.converted(modes_plot(motion, titles)))}
