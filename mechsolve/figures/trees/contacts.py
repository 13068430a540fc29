"""Where contacts and bands are drawn, and the floors, walls, kerbs and pegs on which they bear."""

import cmath
import math
from itertools import combinations
from typing import TYPE_CHECKING

from mechsolve.algebra.vectors import Vec
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along, reach
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.figures import symbols
from mechsolve.figures.arrows import Wish
from mechsolve.figures.trees.partial_placement import PartialPlacement
from mechsolve.figures.trees.slider_placement import move
from mechsolve.figures.trees.supports import Floor
from mechsolve.model.constraints import Band, BodyContact, Cable
from mechsolve.model.constraints.contact import Arc, Surface, centre, contacts_in
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Guided, Rolling

if TYPE_CHECKING:
    from mechsolve.figures.trees.context import FigureContext

PEG = 0.8  # the radius of a fixed drum, which has no size of its own
NOSE = 0.3  # how far a nose stands out from a block that has no size


def _normal(placement: PartialPlacement, contact: BodyContact) -> complex:
    return plane.direction(contact.normal(placement.movement).at(placement.values))


def touch(placement: PartialPlacement, contact: BodyContact, index: int = 0) -> complex:
    """The point of one part that is nearest to the other."""
    part, out = contact.between[index], _normal(placement, contact) * (1 if index else -1)
    point, placed = placement.at(centre(part)), placement.placed.get(part.body)
    if placed is None:
        return point
    if isinstance(part, Arc):
        radius = placed.inner_radius(placement.number(part.radius)) if part.radius else None
        return point + out * (radius or placed.radius)
    if placed.half and placed.outline.buffer(-0.02).contains(plane.dot_at(point)):
        return plane.leaving(placed.outline, point, out) + out * (0 if index else NOSE)
    return point


def is_blocked(placement: PartialPlacement, body: str, heading: complex) -> bool:
    """Whether the body touches another on that side, where an arrow then has no room."""
    return any(
        part.body == body and along(_normal(placement, contact) * sign, heading) > 0.5
        for contact in contacts_in(placement.mechanism)
        for part, sign in zip(contact.between, (-1, 1), strict=True)
    )


def close_up(placement: PartialPlacement) -> None:
    """Sliders are spaced out along their guides, so those in contact are brought together."""
    settled = {GROUND}
    for contact in contacts_in(placement.mechanism):
        normal, second = _normal(placement, contact), contact.between[1]
        if isinstance(second, Arc) and normal.imag > 0.7:
            placement.placed[second.body].stand = -1j  # its bearing keeps clear of the shoe
        if isinstance(second, Surface) and second.through == Place(GROUND):
            continue
        gap = along(touch(placement, contact) - touch(placement, contact, 1), normal)
        for part, sign in zip(contact.between, (-1, 1), strict=True):
            body = placement.mechanism.bodies.get(part.body)
            if part.body in settled or not (body and isinstance(body.joint, Guided | Rolling)):
                continue
            if abs(share := along(placement.axis(body), normal)) > 0.05:
                move(placement.family(body.name), placement.axis(body) * gap * sign / share)
                break
        settled |= {part.body for part in contact.between}


def draw_contacts(scene: Scene, drawing: "FigureContext") -> None:
    placement = drawing.placement
    floors: list[Floor] = []
    for contact in contacts_in(drawing.mechanism):
        first, second = contact.between
        point, normal = touch(placement, contact), _normal(placement, contact)
        if second.body == GROUND:
            floors.append(_surface(placement, contact, floors))
        elif first.body == GROUND:
            _kerb(scene, point + normal * _thickness(placement, second.body, point, normal), normal)
        else:
            draw_nose(scene, placement, contact)
        if contact.friction:
            spots = [point + normal * 1j * way + normal * 0.1 for way in (0.55, -0.55, 0.9, -0.9)]
            anchors = [(point - normal * symbols.HATCH, -normal), *((s, normal) for s in spots)]
            scene.label(drawing.labels.given(contact.friction), anchors, priority=3)
    for one, other in combinations(dict.fromkeys(floors), 2):
        _meet(one, other)
    for floor in dict.fromkeys(floors):
        floor.draw(scene)
    for band in drawing.mechanism.constraints:
        if isinstance(band, Band):
            _band(scene, drawing, band)
        elif isinstance(band, Cable) and band.slip_speed:
            _belt(scene, placement, band)


def _belt(scene: Scene, placement: PartialPlacement, span: Cable) -> None:
    """The whole loop of an open belt, of which the file has only the tight side."""
    rims = [end for end in span.between if isinstance(end, Rim)]
    if rims[1:] and rims[0].side == rims[1].side:
        centres = [placement.placed[own.body].origin for own in rims]
        radii = [
            abs(placement.at(own, span.along) - at) for own, at in zip(rims, centres, strict=True)
        ]
        first, second = map(plane.disc, centres, radii)
        scene.line(*plane.corners(first.union(second).convex_hull), layer=Layer.PART)


def _thickness(placement: PartialPlacement, body: str, point: complex, way: complex) -> float:
    """A rod is drawn thicker than the line on which its points lie."""
    return min(max(reach(placement.placed[body].outline, way) - along(point, way), 0), 0.3)


def _surface(placement: PartialPlacement, contact: BodyContact, others: list[Floor]) -> Floor:
    first, down, point = contact.between[0], -_normal(placement, contact), touch(placement, contact)
    level = along(point, down) + _thickness(placement, first.body, point, down)
    same = (own for own in others if abs(own.down - down) + abs(own.level - level) < 0.03)
    floor = next(same, None) or Floor(down, level)
    half = 0.6 if isinstance(first, Arc) and first.side is not None else 0.9
    floor.cover(along(point, floor.axis) - half, along(point, floor.axis) + half)
    for kerb in contacts_in(placement.mechanism) if abs(down + 1j) < 1e-6 else ():
        if kerb.between[0].body == GROUND:
            floor.cover(*[along(touch(placement, kerb), floor.axis)] * 2)
    return floor


def _meet(one: Floor, other: Floor) -> None:
    """A wall and a floor run on to their corner, if that is near."""
    if plane.parallel(one.axis, other.axis):
        return
    distance = (other.level - along(one.at(0), other.down)) / along(one.axis, other.down)
    corner = one.at(distance)
    runs = [(own, along(corner, own.axis)) for own in (one, other)]
    if all(own.start - 5 < run < own.end + 5 for own, run in runs):
        for own, run in runs:
            if run < (own.start + own.end) / 2:
                own.start = run
            else:
                own.end = run


def _kerb(scene: Scene, point: complex, inward: complex) -> None:
    """A square corner, level and upright unless the body would lie along one of its faces."""
    if plane.parallel(inward, 1) or plane.parallel(inward, 1j):
        faces = [inward * cmath.rect(0.5, turn) for turn in (-0.6, 0.6)]
    else:
        drop = point.imag + 0.115 if inward.imag < 0 and 0.2 < point.imag < 4 else 0.8
        faces = [math.copysign(1.0, inward.real) + 0j, 1j * math.copysign(drop, inward.imag)]
    side = 1 if (faces[1] / faces[0]).imag < 0 else -1
    symbols.ground(scene, [point + faces[0], point, point + faces[1]], side)


def draw_nose(scene: Scene, placement: PartialPlacement, contact: BodyContact) -> None:
    """A shoe where a point bears on a rim, and a stub where the point lies off its body."""
    first, second = contact.between
    if not isinstance(first, Place):
        return
    point, normal = touch(placement, contact), _normal(placement, contact)
    outline = placement.placed[first.body].outline
    if outline.distance(plane.dot_at(point)) > 0.05:
        symbols.bar(scene, plane.nearest(outline, point), point, 0.06, Style.BLOCK, Layer.PART)
    if isinstance(second, Arc):
        symbols.bar(scene, point - normal * 0.12, point + normal * 0.1, 0.26, Style.BOB, Layer.PART)


def _leaves(placement: PartialPlacement, band: Band, index: int) -> complex:
    drum = placement.placed.get(band.over.body)
    out = band.leaving(index).at(placement.values)
    return placement.at(band.over) + out * (drum.radius + 0.03 if drum else PEG)


def hang_from_pegs(placement: PartialPlacement) -> None:
    """A slider on a band is put in line with its span, and at a distance from the drum."""
    for band in (own for own in placement.mechanism.constraints if isinstance(own, Band)):
        for index, end in enumerate(band.between):
            body = placement.mechanism.bodies.get(end.body)
            if body and isinstance(body.joint, Guided):
                toward = Vec.unit(band.along[index]).at(placement.values)
                spot = _leaves(placement, band, index) - toward * (2.2 + 0.9 * index)
                move(placement.family(end.body), spot - placement.at(end))


def _band(scene: Scene, drawing: "FigureContext", band: Band) -> None:
    placement, middle = drawing.placement, drawing.placement.at(band.over)
    entry, exit_ = (_leaves(placement, band, index) - middle for index in (0, 1))
    turn = cmath.phase(exit_ / entry) * band.sense % math.tau * band.sense
    arc = plane.arc_points(middle, abs(entry), cmath.phase(entry), cmath.phase(entry) + turn)
    if band.over.body == GROUND:
        scene.circle(middle, PEG - 0.03, Style.BLOCK, Layer.BODY)
    ends = []
    for end, angle in zip(band.between, band.along, strict=True):
        point, toward = placement.at(end), Vec.unit(angle).at(placement.values)
        if placed := placement.placed.get(end.body):
            point = plane.leaving(placed.outline, point, toward)
        elif all(abs(own.base - point) > 0.1 for own in placement.placed.values()):
            symbols.wall(scene, point, toward, 0.35)
        ends.append(point)
    scene.line(ends[0], *arc, ends[1], layer=Layer.PART)
    crest = arc[len(arc) // 2]
    scene.label(drawing.labels.given(band.friction), [(crest, plane.direction(crest - middle))])


def where_it_acts(placement: PartialPlacement, wish: Wish, load: Load, cm: float) -> Wish:
    """Of a contact's or a band's force on a free body."""
    source = load.source
    if isinstance(source, Band):
        if load.site:
            point = placement.at(load.site)
        else:
            assert load.point is not None
            arm = (load.point - placement.movement.position(source.over)).at(placement.values)
            index = max((0, 1), key=lambda k: along(source.leaving(k).at(placement.values), arm))
            point = _leaves(placement, source, index)
        return wish._replace(point=point, firmness=3.0, shuns_brackets=False)
    assert isinstance(source, BodyContact)
    point, inward = touch(placement, source), _normal(placement, source)
    if load.body != source.between[0].body:
        inward = -inward
    point -= inward * _thickness(placement, load.body, point, -inward)
    if load.role == "friction":
        return wish._replace(point=point - inward * 0.1 * cm, shuns_brackets=False)
    return wish._replace(point=point, pushes=True, firmness=4, shuns_brackets=False)
