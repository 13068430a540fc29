"""A question's quantity in any state, where the route has a formula for it."""

from collections.abc import Sequence

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.context import ALWAYS_SHOWN, Context
from mechsolve.analyses.questions.letters import name_of
from mechsolve.analyses.trees.frames import Frame, Frames
from mechsolve.analyses.trees.points import PointMotion, point_motion
from mechsolve.document import mathematics as m
from mechsolve.document.metrics import LINE, width
from mechsolve.document.steps import Step
from mechsolve.model.fields import Place


def general(context: Context) -> list[Sum]:
    """The scalar, or x and y; or nothing."""
    if context.found.basis.released(context.question.quantity) or context.found.has_total:
        return []
    found = map(context.found.basis.general, context.found.parts)
    return [part for part in found if part is not None]


def general_step(context: Context, parts: Sequence[Sum], frame: Frame | None) -> Step | None:
    """name = the forces' letters = the same in terms of the motion."""
    if not parts:
        return None
    page, found = context.tree, context.found
    name = name_of(context, context.question.quantity, found.formula, found.formula)
    if not context.working and context.has_numbers and len(parts) == len(parts[0].symbols) == 1:
        return None  # the box names that unknown

    def written(own: Sequence[Sum]) -> m.Math:
        return Frames(page).components(*own) if own[1:] else page.math.whole(own[0])

    forms = [written(parts)]
    if frame and isinstance(found.formula, Vec):
        frames = Frames(page)
        along = ((found.basis.general(found.formula.dot(Vec.unit(a))), a) for a in frame.angles)
        forms = [m.signed(frames.term(part, angle) for part, angle in along if part)]
    elif context.working and any(part.has(context.forces) for part in found.parts):
        forms.insert(0, written(found.parts))
    same = (name, page.math.whole(found.parts[0])) if not isinstance(name, m.Name) else (name,)
    forms = [form for form in dict.fromkeys(forms) if form not in same and width(form) < 3 * LINE]
    if not forms:
        return None
    return page.step(name, *forms, on=context.in_any_state, scale=1e-3 * context.answer.scale)


def vanishing(context: Context) -> Step | None:
    """The force that lets go, set to zero."""
    page, when, search = context.page, context.question.when, context.found.search
    if not (when and when.falling and search):
        return None
    force, basis, working = search.sought, context.found.basis, context.working
    if basis.released(when.quantity) or (last := basis.general(force)) is None:
        return None
    name = name_of(context, when.quantity, force, force)
    step = context.chain(name, page.math.whole(last), on=context.in_any_state)
    if working and working.energy:
        before, last = last, working.moment.formula(force, working.solved)
        members = page.math.whole(before), page.math.whole(last)
        step = step.continued(context.chain(*members, scale=context.found.peak(force)))
    return step.continued(page.equation(step.members[-1], m.of(0), last, on=context.there))


def _frames_shown(context: Context, frames: Frames) -> set[Frame]:
    page = context.tree
    bodies = page.mechanism.bodies.values() if "kinematics" in page.sections else ()
    terms = page.derivation.newton_euler.movement.acceleration_terms
    return {frames.of(term) for body in bodies if body.shape.mass for term in terms(body.com)}


def point_motion_of(context: Context) -> PointMotion | None:
    """The terms and the diagrams of a point that the kinematics have not shown."""
    page, place = context.tree, context.question.subject
    if not isinstance(place, Place) or place.body not in page.mechanism.bodies:
        return None
    shape = page.mechanism.shape(place.body)
    is_centre = shape.mass and shape.point(place.point) == shape.point("com")
    if is_centre and "kinematics" in page.sections:
        return None
    if any(other.question.subject == place for other in context.earlier):
        return None
    if len(page.derivation.newton_euler.movement.acceleration_terms(place)) < 2:
        return None
    frames = Frames(page)
    return point_motion(frames, place, _frames_shown(context, frames), ALWAYS_SHOWN)


def own_frame(context: Context, motion: PointMotion | None) -> Frame | None:
    """The slanting or turning unit vectors, if every term of the vector lies along one pair."""
    page, place = context.tree, context.question.subject
    if not isinstance(context.found.formula, Vec) or not isinstance(place, Place):
        return None
    frames = Frames(page)
    used = set(map(frames.of, page.derivation.newton_euler.movement.acceleration_terms(place)))
    frame = used.pop() if len(used) == 1 else None
    return (
        frame
        if frame and frame.body and (motion or frame in _frames_shown(context, frames))
        else None
    )
