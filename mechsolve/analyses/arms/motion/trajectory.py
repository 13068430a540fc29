"""A prescribed motion: its rates, the links' motion, and the efforts that it takes."""

from dataclasses import dataclass, replace
from functools import partial

import mpmath
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, define_with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import compact, shortest, tidy
from mechsolve.analyses import matrices
from mechsolve.analyses.arms.motion import instant, states
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, answer, heading
from mechsolve.derive.arms.driven import Driven
from mechsolve.derive.arms.pieces import Piece
from mechsolve.document import mathematics as m
from mechsolve.document.metrics import width
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.arms.direct import Direct
from mechsolve.verify.arms.motion import ArmMotion
from mechsolve.verify.reading import Point, Reading
from mechsolve.verify.steps import Domain

WIDEST_FORMULA = 650  # points; longer efforts against time, and accelerations, are left out
WIDEST_VECTOR = 200


@dataclass(frozen=True)
class PieceView:
    interval: Step | None
    rates: list[list[Step]]  # for each joint: its coordinate, its rate and its acceleration


@dataclass(frozen=True)
class TrajectoryView(ArmView):
    template = "arms/motion/trajectory"

    several: bool
    pieces: list[PieceView]
    links: list[list[Step]]
    whole: bool  # whether every joint is prescribed
    free_base: bool
    noun: Phrase
    cited: Phrase
    efforts: list[Step]
    explains_friction: bool
    start: list[Step]
    ranges: Phrase | None


def view(page: ArmPage, motion: ArmMotion) -> TrajectoryView:
    arm, joints, whole = page.arm, sorted(motion.dynamics.driven), not motion.dynamics.free
    in_one_piece = motion.pieces[0].laws.items() <= motion.drive.time_functions(arm).items()
    links: list[list[Step]] = []
    efforts: list[Step] = []
    if motion.driven and in_one_piece and whole:
        on = states.in_motion(page, motion)
        links, efforts = _links(page, motion.driven, on), _efforts(page, motion.driven, on)
    start = instant.efforts(page, motion.start, joints) if motion.start and whole else []
    noun, ranges = states.effort_noun(page, joints), instant.ranges(page, motion) if whole else None
    answers = answer(heading("link_motions", count=len(links)), [s for own in links for s in own])
    answers += answer(heading("along_motion", noun=noun), efforts)
    if start:
        answers.append(Answer(heading("at_start", steps=start, ranges=ranges)))
    dry = any(motion.dynamics.rig.coulomb[j] for j in joints)
    return TrajectoryView(
        Outline.of(page),
        answers,
        several=len(joints) > 1,
        pieces=[_piece(page, motion, piece) for piece in motion.pieces],
        links=links,
        whole=whole,
        free_base=bool(motion.drive.free_base),
        noun=noun,
        cited=states.cited_equations(page, arm.coordinates, "equations"),
        efforts=efforts,
        explains_friction=dry and states.explains_dry_friction(page, "trajectory"),
        start=start,
        ranges=ranges,
    )


def _piece(page: ArmPage, motion: ArmMotion, piece: Piece) -> PieceView:
    """Each rate is compared with differences of the whole motion, at times inside the piece."""
    simulation, values = motion.drive.simulation, motion.dynamics.values
    start = evaluate(piece.start, values)
    span = 2 * (piece.middle - start) or (simulation.duration if simulation else 1.0)
    on = Domain({**values, TIME: start + share * span} for share in (0.618, 0.236, 0.854, 0.09))
    functions = motion.drive.time_functions(page.arm)

    def three(q: Symbol, law: Sum) -> list[Step]:
        return [
            page.step(
                page.name(name).meaning(partial(_rate, functions[q], order, span)),
                shortest(tidy(own), compact(own.opened([TIME]))),
                on=on,
            )
            for order, (name, own) in enumerate(define_with_rates(q, law).items())
        ]

    return PieceView(_interval(page, piece, on), [three(*pair) for pair in piece.laws.items()])


def _rate(law: Sum, order: int, span: float, point: Point) -> Reading:
    def at(time: mpmath.mpf) -> mpmath.mpf:
        return evaluate(law, {**point, TIME: time}, mpmath)

    rounding = 1e-4 * abs(evaluate(law, point)) / span**order
    return Reading(float(mpmath.diff(at, point[TIME], order)), rounding)


def _interval(page: ArmPage, piece: Piece, on: Domain) -> Step | None:
    time = page.name(TIME)
    if piece.start and piece.end:
        ends = page.inline(piece.start), page.inline(piece.end)
        return page.step(ends[0], time, ends[1], relations="<<", on=on)
    if piece.end:
        return page.step(time, page.inline(piece.end), relations="<", on=on)
    return page.step(time, page.inline(piece.start), relations=">", on=on) if piece.start else None


def _links(page: ArmPage, driven: Driven, on: Domain) -> list[list[Step]]:
    """Each link's ω, its rate and its centre's acceleration against time, if they are short."""
    found = []
    for link, own in enumerate(driven.link_motions):
        columns = [[page.math.whole(tidy(driven.in_time(x))) for x in vector] for vector in own]
        if max(width(m.column(column)) for column in columns) > WIDEST_VECTOR:
            return []
        centre = page.link_vector(LinkVector.CENTRE_ACCELERATION, link)
        names = (
            page.link_vector(LinkVector.ANGULAR_VELOCITY, link),
            page.link_vector(LinkVector.ANGULAR_ACCELERATION, link),
            replace(centre, means=page.truth(partial(_without_gravity, link))),
        )
        pairs = zip(names, columns, strict=True)
        found.append([s for n, cells in pairs for s in matrices.column(page, n, cells, n, on=on)])
    return found


def _without_gravity(link: int, arm: Direct) -> Array:
    return arm.rotation(link).T @ arm.centre(link, 2)


def _efforts(page: ArmPage, driven: Driven, on: Domain) -> list[Step]:
    formulae = list(map(page.math.whole, driven.efforts_in_time))
    if max(map(width, formulae)) > WIDEST_FORMULA:
        return []
    return [page.step(page.effort(joint), own, on=on) for joint, own in enumerate(formulae)]
