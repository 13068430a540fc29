"""Velocity and acceleration polygons, drawn to scale."""

from collections.abc import Sequence

import shapely

from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Pen, Style, Trait
from mechsolve.document.words import Phrase
from mechsolve.figures import marks
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.linkages.parts import Parts
from mechsolve.figures.linkages.polygon_layout import Polygon
from mechsolve.figures.trees.terms import vector_name
from mechsolve.verify.steps import Domain

SHORTEST_ARROW = 0.28  # centimetres
ONE_SPOT = 0.03
MOST_WITH_RESULTANTS = 8  # sides; among more, further arrows only crowd the figure
LINKAGE_ROOM = 4.8 + 4.4j
_CLOSELY = 1e-5  # of a centimetre; sides nearer than this are drawn as one


def panels(drawing: LinkageContext, order: str, polygons: Sequence[Polygon]) -> list[Panel]:
    titled = [
        (
            polygon_scene(drawing, order, polygon),
            Phrase("figures.loop", number=polygon.loop)
            if polygon.loop
            else Phrase("figures.polygon", order=order),
        )
        for polygon in polygons
    ]
    if len(polygons) == 1:
        parts, scene = Parts(drawing.filling(drawing.worked.start.values, LINKAGE_ROOM)), Scene()
        parts.draw(scene, pale=True)
        parts.letter_points(scene)
        titled.insert(0, (scene.finished(), Phrase("figures.linkage_at_start")))
    return [
        Panel.fixed(scene.centred(), Phrase("figures.lettered", index=index, title=title))
        for index, (scene, title) in enumerate(titled)
    ]


def polygon_scene(drawing: LinkageContext, order: str, polygon: Polygon) -> Scene:
    sides, scene, style = polygon.sides, Scene(), Style(order)
    middle = sum(laid.head for laid in sides) / (len(sides) + 1)
    page, size = drawing.page, polygon.per_centimetre
    at_start = Domain.at(drawing.worked.start.values, tolerance=_CLOSELY)

    def arrow(tail: complex, head: complex, names: list[Name], pen: Pen) -> None:
        """Each of its names must mean the vector that is drawn."""
        vector = (head - tail) * size
        text = page.alone(names[0], [vector.real, vector.imag, 0], at_start, size)
        if names[1:]:
            text = page.step(*names, on=at_start, scale=size)
        if (length := abs(head - tail)) > ONE_SPOT:
            headless = Trait.HEADLESS if length < SHORTEST_ARROW else Trait.NONE
            scene.arrow(tail, head, pen | headless, text)
            marks.label_side(scene, tail, head, middle, text, style.colour)

    for link in polygon.shaded:
        hull = shapely.MultiPoint(plane.xy(polygon.corners(link))).convex_hull
        scene.add(plane.corners(hull)[:-1], Style(f"{order}_image"), Layer.GROUND, closed=True)
    for laid in sides:
        same = [d for d in sides if abs(d.tail - laid.tail) + abs(d.head - laid.head) < 1e-6]
        if laid is same[0]:
            arrow(laid.tail, laid.head, list(dict.fromkeys(d.side.name for d in same)), Pen(style))
    places = {laid.side.arrives: laid.side.stretch.end for laid in sides}
    for letter, point in polygon.images.items():
        on_image = any(letter in letters for letters in polygon.links.values())
        wanted = len(sides) <= MOST_WITH_RESULTANTS or on_image
        if wanted and not letter.sup and not _is_shown(scene, point):
            arrow(0j, point, [vector_name(drawing, places[letter], order)], style | Trait.LIGHT)
    _letter(scene, {Name("O", order[0]): 0j} | polygon.images, middle)
    _scale_bar(scene, polygon.scale)
    return scene.finished()


def _is_shown(scene: Scene, point: complex) -> bool:
    """Whether an arrow joins the pole to the point already, either way."""
    arrows = (s.points for s in scene.strokes if s.layer == Layer.ARROW)
    ends = [(a, b) for tail, head in arrows for a, b in ((tail, head), (head, tail))]
    return any(abs(a) + abs(b - point) < 2 * SHORTEST_ARROW for a, b in [(0j, 0j), *ends])


def _letter(scene: Scene, images: dict[Name, complex], middle: complex) -> None:
    spots: dict[complex, list[Name]] = {}
    for letter, point in images.items():
        spot = next((p for p in spots if abs(p - point) < ONE_SPOT), point)
        spots.setdefault(spot, []).append(letter)
    for point, letters in spots.items():
        scene.circle(point, 0.03, Style.BOB, Layer.JOINT)
        around = marks.around(point, plane.direction(point - middle, -1))
        scene.label(letters, around, priority=-1)


def _scale_bar(scene: Scene, text: Text) -> None:
    low, high = scene.finished().bounds()
    start = complex((low + high).real / 2 - 1.1, low.imag - 0.4)
    scene.line(start + 0.09j, start, start + 1, start + 1 + 0.09j)
    scene.label(text, [(start + 1 + 0.03j, 1)], priority=3)
