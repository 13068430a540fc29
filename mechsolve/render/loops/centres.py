"""The instant centres on the linkage, with the lines of Kennedy's theorem."""

import shapely

from mechsolve.derive.loops.pairs import Pair
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.tikz import Figure, Panel
from mechsolve.render.loops.drawing import LinkageDrawing
from mechsolve.render.loops.sketch import all_points, fitting_scale
from mechsolve.simulate.loops.centres import Centre, Centres, Key

ROOM = 12 + 8.2j  # centimetres
SMALLEST = 0.45  # the linkage is shrunk no further than this to bring a centre into view


def centre_name(key: Key) -> str:
    return f"I_{{{key[0]}{',' * (key[1] > 9)}{key[1]}}}"


def centres_figure(drawing: LinkageDrawing, centres: Centres) -> tuple[Figure, list[Centre]]:
    """With the centres that lie too far off to be shown."""
    pose, wanted = centres.values, centres.wanted()
    points = all_points(drawing.derivation, pose)
    own = min(fitting_scale(points, 7 + 5j), drawing.sketch.scale)
    middle, beyond = sum(points) / len(points), []
    for centre in sorted((c for c in wanted if c.is_finite), key=lambda c: abs(c.place - middle)):
        if fitting_scale([*points, centre.place], ROOM) >= SMALLEST * own:
            points.append(centre.place)
        else:
            beyond.append(centre)
    scale = min(own, fitting_scale(points, ROOM))
    posed, scene = drawing.posed(pose, scale), Scene()
    posed.draw(scene, pale=True)
    frame = shapely.box(*shapely.MultiPoint(plane.xy(p * scale for p in points)).bounds)
    frame = frame.buffer(0.7, join_style="mitre")
    for centre in wanted:
        for line in centre.lines:
            through = (
                [posed.sketch.at(line.place) / scale]
                if isinstance(line, Pair) and line.place
                else [c.place for key in line if (c := centres.found[key]).is_finite]  # type: ignore[index]
            )
            _line(scene, centre, [p * scale for p in through], scale, frame)
    shown: dict[complex, list[str]] = {}
    for centre in wanted:
        if centre.is_finite and not any(centre is far for far in beyond):
            point = centre.place * scale
            spot = next((p for p in shown if abs(p - point) < 0.03), point)
            shown.setdefault(spot, []).append(centre_name(centre.key))
            if centre.lines:
                scene.circle(point, 0.06, "centre", Layer.JOINT)
    for point, names in shown.items():
        around = marks.around(point, plane.direction(point - middle * scale))
        scene.label(",".join(names), [(p + out * 0.08, out) for p, out in around], priority=1)
    _number_links(scene, posed, centres)
    return Figure([Panel(scene.finished())]), beyond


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


def _number_links(scene: Scene, drawing: LinkageDrawing, centres: Centres) -> None:
    for link, number in list(centres.numbers.items())[1:]:
        if isinstance(link, str):
            outline = drawing.sketch.placed[link].outline
        else:
            outline = plane.path(*map(drawing.sketch.at, drawing.mechanism.closures[link].ends))
        middle = plane.corners(outline.centroid)[0]
        edges = [(plane.leaving(outline, middle, out), out) for _, out in marks.around(middle)]
        edges.sort(key=lambda edge: round(abs(edge[0] - middle), 1))
        scene.label(rf"\mathsf{{{number}}}", edges, "geometry ink", priority=2)
