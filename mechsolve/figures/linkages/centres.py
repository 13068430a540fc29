"""The instant centres on the linkage, with the lines of Kennedy's theorem."""

import shapely

from mechsolve.derive.loops.pairs import Pair
from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks
from mechsolve.figures.labels import numeral
from mechsolve.figures.linkages.centre_layout import CentreLayout, centre_name
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.linkages.parts import Parts
from mechsolve.simulate.loops.centres import Centre, Centres


def panel(drawing: LinkageContext, layout: CentreLayout) -> Panel:
    centres, beyond, points, middle, scale = layout
    posed, scene, wanted = drawing.scaled(centres.values, scale), Scene(), centres.wanted()
    Parts(posed).draw(scene, pale=True)
    frame = shapely.box(*shapely.MultiPoint(plane.xy(p * scale for p in points)).bounds)
    frame = frame.buffer(0.7, join_style="mitre")
    for centre in wanted:
        for line in centre.lines:
            through = (
                [posed.placement.at(line.place) / scale]
                if isinstance(line, Pair) and line.place
                else [c.place for key in line if (c := centres.found[key]).is_finite]  # type: ignore[index]
            )
            _line(scene, centre, [p * scale for p in through], scale, frame)
    shown: dict[complex, list[Name]] = {}
    for centre in wanted:
        if centre.is_finite and not any(centre is far for far in beyond):
            point = centre.place * scale
            spot = next((p for p in shown if abs(p - point) < 0.03), point)
            shown.setdefault(spot, []).append(centre_name(centre.key))
            if centre.lines:
                scene.circle(point, 0.06, Style.PATH_POINT, Layer.JOINT)
    for point, names in shown.items():
        around = marks.around(point, plane.direction(point - middle * scale))
        scene.label(names, [(p + out * 0.08, out) for p, out in around], priority=1)
    _number_links(scene, posed, centres)
    return Panel.fixed(scene)


def _line(
    scene: Scene, centre: Centre, through: list[complex], scale: float, frame: object
) -> None:
    if not through:
        return
    target = centre.place * scale if centre.is_finite else through[0] + centre.place * plane.FAR
    heading = plane.direction(target - through[0], through[-1] - through[0])
    first, *_, last = sorted([*through, target], key=lambda point: plane.along(point, heading))
    visible = plane.corners(plane.path(first, last).intersection(frame)) if first != last else []
    if visible:
        scene.guide(*visible)


def _number_links(scene: Scene, drawing: LinkageContext, centres: Centres) -> None:
    for link, number in list(centres.numbers.items())[1:]:
        if isinstance(link, str):
            outline = drawing.placement.placed[link].outline
        else:
            outline = plane.path(*map(drawing.placement.at, drawing.mechanism.closures[link].ends))
        middle = plane.corners(outline.centroid)[0]
        edges = [(plane.leaving(outline, middle, out), out) for _, out in marks.around(middle)]
        edges.sort(key=lambda edge: round(abs(edge[0] - middle), 1))
        scene.label(numeral(number), edges, Colour.GEOMETRY, priority=2)
