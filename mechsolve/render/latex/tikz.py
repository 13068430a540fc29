"""Writes fitted scenes as TikZ. The styles are in the preamble."""

import math
from collections.abc import Sequence

from mechsolve.document.figures import GAP, WIDEST
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.strokes import Label, Layer, Stroke
from mechsolve.document.scenes.styles import Colour, EndOn, Size, Style, Trait
from mechsolve.document.words import Phrase
from mechsolve.render.latex.fitting import EQUALS_GAP, FittedFigure, FittedPanel, row_width
from mechsolve.render.latex.mathematics import Formulae

_COLOURS = {
    Colour.BLACK: "black",
    Colour.INK: "ink",
    Colour.FORCE: "force ink",
    Colour.VELOCITY: "velocity ink",
    Colour.ACCELERATION: "acceleration ink",
    Colour.GEOMETRY: "geometry ink",
    Colour.BODY_NUMBER: "body number",
}
_SIZES = {Size.NORMAL: "", Size.SMALL: r"\scriptstyle ", Size.TINY: r"\scriptscriptstyle "}
_END_ON = {None: "", EndOn.TOWARD: r"\odot\,", EndOn.AWAY: r"\otimes\,"}
_BODIES = (Style.BLOCK, Style.LINK, Style.BOB, Style.WIRE)
# The others go by their own names. TikZ has keys of its own called `pin` and `coordinate`.
_STYLES = {
    Style.THIN: "thin line",
    Style.PIN: "pin joint",
    Style.COORDINATE: "coordinate mark",
    Style.PATH_POINT: "centre",
    Style.DOT: "fill=ink",
    Style.POINT: "pin joint,fill=ink",
    Style.AXIS: "coordinate mark,ink,line width=.6pt",
    Style.ELLIPSE: "velocitycolour,line width=.8pt",
    Style.BADGE: "draw=grey,line width=.4pt,fill=white",
    Style.IN_TENSION: "accelerationcolour",
    Style.IN_COMPRESSION: "forcecolour,densely dashed",
    Style.UNLOADED: "grey",
    Style.SIZED: "draw=ink,line width=.3pt,fill=linkcolour",
    Style.TRACK: "ink",
    Style.TRACK_LINKS: "white",
}
_TRAITS = {
    Trait.HOLLOW: "fill=white",
    Trait.TINTED: "fill=bobcolour!55",
    Trait.ROUNDED: "rounded corners=1pt",
    Trait.FINE: "line width=.35pt",
    Trait.HEAVY: "sum",
    Trait.LIGHT: "resultant",
    Trait.HEADLESS: "-",
    Trait.DASHED: "densely dashed",
}


def rows(figure: FittedFigure, formulae: Formulae) -> list[str]:
    return [_row(row, formulae) for row in figure.rows]


def label_tex(label: Label, formulae: Formulae) -> str:
    parts = (
        rf"\text{{{label.wording}}}" if isinstance(part, Phrase) else formulae(part)
        for part in label.parts
    )
    comma = r",\ " if label.spaced else ","
    return _SIZES[label.size] + _END_ON[label.end_on] + comma.join(parts)


def _row(row: Sequence[FittedPanel], formulae: Formulae) -> str:
    bounds = [panel.scene.bounds() for panel in row]
    bottom, top = min(low.imag for low, _ in bounds), max(high.imag for _, high in bounds)
    spare = min(1.2, max(0, WIDEST - row_width(row)) / len(row))
    lines, x = [], 0.0
    for index, (panel, (low, high)) in enumerate(zip(row, bounds, strict=True)):
        gap = (EQUALS_GAP if panel.after_equals else GAP * bool(index)) + spare * bool(index)
        if panel.after_equals:
            between = complex(x + gap / 2, _body_level(panel.scene))
            lines.append(rf"\node[equals] at {_point(between)} {{${panel.sign}$}};")
        middle = x + gap + panel.width / 2
        shift = middle - (low + high).real / 2
        for stroke in sorted(panel.scene.strokes, key=lambda stroke: stroke.layer):
            if stroke.style != Style.UNSEEN:
                lines.append(_stroke(stroke, shift))
        lines += [
            rf"\node[label text,{_COLOURS[label.colour]}] at {_point(label.centre + shift)}"
            f" {{${label_tex(label, formulae)}$}};"
            for label in panel.scene.labels
        ]
        if panel.title:
            lines.append(
                rf"\node[panel] at {_point(complex(middle, bottom - 0.45))} {{{panel.title}}};"
            )
        x += gap + panel.width
    foot = bottom - (0.62 if any(panel.title for panel in row) else 0.1)
    box = rf"\useasboundingbox {_point(foot * 1j)} rectangle {_point(complex(x, top + 0.1))};"
    # Text is shrunk only as the last resort, where a formula alone is too long for the page.
    shrunk = f"[scale={WIDEST / x:.3f},transform shape]" if x > WIDEST + 0.1 else ""
    return "\n".join([rf"\begin{{tikzpicture}}{shrunk}", box, *lines, r"\end{tikzpicture}"])


def _body_level(scene: Scene) -> float:
    bodies = [stroke for stroke in scene.strokes if stroke.layer == Layer.BODY]
    low, high = Scene(strokes=bodies or scene.strokes).bounds()
    return (low + high).imag / 2


def _point(point: complex) -> str:
    return f"({round(point.real, 3) + 0:g},{round(point.imag, 3) + 0:g})"


def _stroke(stroke: Stroke, shift: float) -> str:
    first = stroke.points[0] + shift
    if stroke.style == Style.CENTRE_OF_MASS:
        return rf"\pic at {_point(first)} {{centre of mass}};"
    if stroke.arc and stroke.radius * abs(stroke.arc[1] - stroke.arc[0]) < 0.2:
        # TeX overflows when it bends an arrowhead round so short an arc.
        shape = "--".join(_point(stroke.trace[k] + shift) for k in (0, -1))
    elif stroke.arc:
        start, end = map(math.degrees, stroke.arc)
        shape = f"{_point(stroke.trace[0] + shift)} arc ({start:.1f}:{end:.1f}:{stroke.radius:.3f})"
    elif stroke.radius:
        shape = f"{_point(first)} circle ({stroke.radius:.3f})"
    elif stroke.broken:
        ends = [_point(point + shift) for point in stroke.points]
        shape = "\n  ".join(map("--".join, zip(ends[::2], ends[1::2], strict=True)))
    else:
        points = [_point(point + shift) for point in stroke.points]
        if stroke.closed:
            points.append("cycle")
        shape = "\n  --".join("--".join(points[k : k + 6]) for k in range(0, len(points), 6))
    return rf"\draw[{_options(stroke)}] {shape};"


def _options(stroke: Stroke) -> str:
    style, width = stroke.style, stroke.width
    name = _STYLES.get(style, style.replace("_", " "))
    if style in _BODIES:
        name = f"{'pale' if Trait.PALE in stroke.traits else 'solid'} {name}"
    options = [name, *(option for trait, option in _TRAITS.items() if trait in stroke.traits)]
    if style == Style.TRACK_LINKS:
        dashes = f"dash pattern=on {width / 2:.3f}cm off {width * 1.5:.3f}cm"
        options += [f"line width={width * 0.45:.3f}cm", dashes]
    elif width:
        options.append(f"line width={width:.3f}cm")
    return ",".join(options)
