"""Which instant centres a figure has room for, and what they are called."""

from typing import NamedTuple

from mechsolve.document.mathematics import Name
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.linkages.pose import all_points, fitting_scale
from mechsolve.simulate.loops.centres import Centre, Centres, Key

ROOM = 12 + 8.2j  # centimetres
SMALLEST = 0.45  # the linkage is shrunk no further than this to bring a centre into view


class CentreLayout(NamedTuple):
    centres: Centres
    beyond: list[Centre]  # those that lie too far off to be shown
    points: list[complex]  # all that is shown, in metres
    middle: complex  # of the linkage
    scale: float


def centre_name(key: Key) -> Name:
    return Name("I", f"{key[0]},{key[1]}" if key[1] > 9 else f"{key[0]}{key[1]}")


def centre_layout(drawing: LinkageContext, centres: Centres) -> CentreLayout:
    points = all_points(drawing.derivation, centres.values)
    own = min(fitting_scale(points, 7 + 5j), drawing.scale)
    middle, beyond = sum(points) / len(points), []
    finite = (centre for centre in centres.wanted() if centre.is_finite)
    for centre in sorted(finite, key=lambda centre: abs(centre.place - middle)):
        if fitting_scale([*points, centre.place], ROOM) >= SMALLEST * own:
            points.append(centre.place)
        else:
            beyond.append(centre)
    return CentreLayout(centres, beyond, points, middle, min(own, fitting_scale(points, ROOM)))
