"""Draws a body that is made of parts as it is, with its holes."""

from collections.abc import Iterator
from functools import partial

import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Pen, Style, Trait
from mechsolve.figures.trees.sizes import Values
from mechsolve.model.composite import Composite, Extent, Part
from mechsolve.model.composite.body import outlines

WIRE, BOB = 0.075, 0.2  # half a wire's thickness and a particle's radius, in centimetres


def faces(
    shape: Composite, values: Values, origin: complex, turn: complex, cm: float
) -> Iterator[tuple[Part, Geometry]]:
    """`turn` takes a metre of the body's x axis to the paper."""
    for part in shape.parts:
        for copy in outlines(part, partial(evaluate, values=values)):
            edge, *bores = ([origin + turn * point for point in line] for line in copy)
            if part.extent is Extent.POINT:
                yield part, plane.disc(edge[0], BOB * cm)
            elif part.extent is Extent.LINE or plane.polygon(edge).area < 1e-9:
                yield part, plane.path(*edge).buffer(WIRE * cm, quad_segs=4)
            else:
                yield part, shapely.Polygon(plane.xy(edge), list(map(plane.xy, bores))).buffer(0)


def silhouette(
    shape: Composite, values: Values, origin: complex, turn: complex, cm: float
) -> Geometry:
    """One polygon without holes, for what must keep clear of the body."""
    solid = [face for part, face in faces(shape, values, origin, turn, cm) if not part.hole]
    whole = shapely.union_all([face.buffer(1e-3, quad_segs=1) for face in solid])
    return shapely.Polygon(whole.exterior) if whole.geom_type == "Polygon" else whole.convex_hull


def draw_parts(
    scene: Scene,
    shape: Composite,
    values: Values,
    origin: complex,
    turn: complex,
    pen: Pen,
    cm: float,
) -> None:
    """Large parts lie behind small ones. A hole in a solid that is seen from the side is hidden."""
    drawn = list(faces(shape, values, origin, turn, cm))
    holes = [(part, face) for part, face in drawn if part.hole]
    cut = shapely.union_all([face for part, face in holes if not _is_hidden(part)])
    solid = [(part, face.difference(cut)) for part, face in drawn if not part.hole]
    for part, face in sorted(solid, key=lambda own: _depth(*own)):
        style = Style.BOB | pen.tone if part.extent is Extent.POINT else pen
        for piece in shapely.get_parts(face.simplify(1e-3)):
            if piece.area > 1e-3:
                scene.add(plane.corners(piece.exterior)[:-1], style, Layer.BODY, closed=True)
                for bore in piece.interiors:
                    scene.add(plane.corners(bore)[:-1], pen | Trait.HOLLOW, Layer.BODY, closed=True)
    for part, face in holes:
        if _is_hidden(part):
            scene.line(*plane.corners(face.exterior), style=Style.DATUM)


def _is_hidden(hole: Part) -> bool:
    return hole.axial_gyration_squared is not None and not getattr(hole, "end_on", False)


def _depth(part: Part, face: Geometry) -> tuple[bool, float]:
    return part.extent is Extent.POINT, -round(face.convex_hull.area, 3)
