"""The equations of motion with the prescribed motion and the efforts put in, and what follows."""

from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, define_with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import compact, shortest, tidy
from mechsolve.derive.arms.driven import Driven
from mechsolve.derive.arms.pieces import Piece
from mechsolve.derive.conservation import Conserved
from mechsolve.model import dimensions as dim
from mechsolve.render.arms.motion import wording
from mechsolve.render.arms.notation import link_vector
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.arms.values import effort_ranges
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK
from mechsolve.verify.arms.motion import ArmMotion

WIDEST_FORMULA = 650  # points; longer efforts against time, and accelerations, are left out
WIDEST_VECTOR = 200  # points


def trajectory_view(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    arm, joints = page.arm, sorted(motion.dynamics.driven)
    in_one_piece = motion.pieces[0].laws.items() <= motion.drive.time_functions(arm).items()
    driven = motion.driven if in_one_piece else None
    lines = []
    if driven and not driven.rows:
        pairs = zip(arm.efforts, driven.efforts_in_time, strict=True)
        lines = [Line(page.tex(name), page.math.whole(value)) for name, value in pairs]
        lines *= all(width(line.right or "") <= WIDEST_FORMULA for line in lines)
    whole = not motion.dynamics.free
    return {
        "pieces": [_piece(page, piece) for piece in motion.pieces],
        "links": _link_motions(page, driven) if driven and whole else [],
        "whole": whole,
        "noun": wording.effort_noun(page, joints),
        "cited": wording.cited_equations(page, list(arm.coordinates), "equations"),
        "lines": lines,
        "start": wording.efforts(page, motion.start.now, joints) if motion.start and whole else [],
        "several": len(joints) > 1,
        "dry": any(motion.dynamics.rig.coulomb[j] for j in joints),
        "ranges": effort_ranges(page, motion.drive_ranges) if whole else [],
    }


def _piece(page: ArmPage, piece: Piece) -> dict[str, Any]:
    def written(law: Sum) -> str:
        return page.math.whole(shortest(tidy(law), compact(law.opened([TIME]))))

    return {
        "start": piece.start and page.tex(piece.start),
        "end": piece.end and page.tex(piece.end),
        "rates": [
            [f"{page.tex(s)}={written(f)}" for s, f in define_with_rates(q, law).items()]
            for q, law in piece.laws.items()
        ],
    }


def _link_motions(page: ArmPage, driven: Driven) -> list[str]:
    """Each link's ω, its rate and its centre's acceleration against time, if they are short."""
    found = []
    for n, own in enumerate(driven.link_motions, 1):
        names = (link_vector(what, str(n)) for what in ("spin", "spin_rate", "centre"))
        columns = [
            display.column([page.math.whole(tidy(driven.in_time(part))) for part in vector])
            for vector in own
        ]
        if max(column.width for column in columns) > WIDEST_VECTOR:
            return []
        found.append(wording.in_a_row(zip(names, columns, strict=True)))
    return found


def accelerations_view(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    arm, drive, dynamics, worked = page.arm, motion.drive, motion.dynamics, motion.worked
    free, drivers = dynamics.free, sorted(dynamics.driven)
    idle = [j for j in free if j not in wording.powered(motion)]
    facts: dict[str, Any] = {
        "several": len(free) > 1,
        "laws": wording.laws(page, motion),
        "given": wording.given_efforts(page, motion),
        "idle": wording.joints_named(idle),
        "all_idle": len(idle) == len(arm.independent),
        "idle_noun": wording.effort_noun(page, idle).removesuffix("s"),
        "given_noun": wording.effort_noun(page, wording.powered(motion)),
        "drive_noun": wording.effort_noun(page, drivers),
        "drivers": wording.joints_named(drivers),
        "rubs": any(dynamics.rig.coulomb[j] for j in free),
        "dry_drives": any(dynamics.rig.coulomb[j] for j in drivers),
        "numbers": None,
        "loaded": wording.is_loaded(page),
    }
    if worked and (worked.source != "initial" or drive.initial is not None or not motion.driven):
        facts["numbers"] = {
            "source": worked.source,
            "state": wording.state(page, motion, worked.now),
            "stuck": wording.joints_named([j for j, mode in worked.modes.items() if not mode]),
            "results": wording.accelerations(page, worked.now, free)
            + wording.efforts(page, worked.now, drivers),
            "ranges": effort_ranges(page, motion.drive_ranges) if worked is motion.start else [],
        }
    return facts | (_formulae(page, motion) if motion.driven else {"rows": []})


def _formulae(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    driven, names = motion.driven, dict(zip(page.arm.coordinates, page.arm.efforts, strict=True))
    assert driven is not None
    ratios = driven.accelerations
    solved = [Line(page.tex(ddot(q)), page.math.ratio(*ratio)) for q, ratio in ratios.items()]
    return {
        "cited": wording.cited_equations(page, list(driven.rows), "equations"),
        "own": wording.cited_equations(page, list(driven.rows), "accelerations"),
        "steady": [
            f"{page.tex(name)}={page.tex(value)}"
            for name, value in driven.steady.items()
            if name not in page.arm.coordinates
        ],
        "rows": [page.line(row, "accelerations", q) for q, row in driven.rows.items()],
        "solved": solved * all(width(line.right or "") <= WIDEST_FORMULA for line in solved),
        "drives": [
            Line(page.tex(names[q]), page.math.whole(driven.efforts[q]))
            for q in motion.drive.motion
        ],
    }


def conserved_view(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    valued = motion.start is not None and motion.drive.initial is not None
    start = motion.dynamics.values_at(motion.start.now) if motion.start and valued else None
    found = motion.driven.conserved if motion.driven else []
    return {
        "quantities": [_conserved(page, quantity, start) for quantity in found],
        "names": page.energy_names,
        "valued": valued,
    }


def _conserved(page: ArmPage, quantity: Conserved, start: dict | None) -> dict[str, Any]:
    q, units = next(iter(quantity.weights)), page.arm.units
    name, unit = f"p_{{{page.tex(q)}}}", units.coherent(quantity.dimension)
    if quantity.kind != "momentum":
        name, unit = page.fresh("E" if quantity.kind == "energy" else "h"), units.energy
    sides = [page.math.whole(quantity.value)]
    sides += [numbers.quantity(round(evaluate(quantity.value, start), 12), unit)] if start else []
    return {
        "kind": quantity.kind,
        "turns": page.arm.coordinates[q] == dim.ANGLE,
        "coordinates": page.symbols([q]),
        "lines": [Line(name, f"{BREAK}=".join(sides))],
    }
