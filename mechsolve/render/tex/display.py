"""Lays formulae out as displayed equations, breaking those that are too long for a line."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK, MARKS, unmarked

TEXT_WIDTH = 483.0  # points: A4 less two margins of 20 mm
# What is left beside an equation's number, inside a box, with room for the estimate's error.
LINE = TEXT_WIDTH - 62
INDENT = 22.0
MOST_BOXED = 16  # lines; a box cannot break across pages


class Line(NamedTuple):
    """left = right. With no `right`, just a formula."""

    left: str
    right: str | None = None
    label: str | None = None
    relation: str = "="


def broken(formula: str, first: float, rest: float) -> list[str]:
    """Break before an equals sign; then before outermost signs; and inside a bracket only last."""
    lines, room = [""], first
    sides = re.split(f"{BREAK}(?==)", _outside_braces(formula))
    for piece in (piece for side in sides for piece in _pieces(side, min(first, rest), 0)):
        if lines[-1] and width(lines[-1] + piece) > room:
            lines.append("")
            room = rest
        lines[-1] += BREAK * bool(lines[-1]) + piece
    if len(lines) > 1 and width(lines[-1]) < 30:
        # "= 0" takes the last term with it, so as not to stand alone.
        head, _, term = lines[-2].rpartition(BREAK)
        if head and width(term + lines[-1]) <= rest:
            lines[-2:] = head, term + lines[-1]
    return list(map(unmarked, lines))


def _outside_braces(formula: str) -> str:
    """Without the marks inside a fraction or a root, where no line can break."""
    depths = accumulate((character == "{") - (character == "}") for character in formula)
    return "".join(
        c for c, depth in zip(formula, depths, strict=True) if not (depth and MARKS.match(c))
    )


def _pieces(formula: str, room: float, depth: int) -> list[str]:
    if width(formula) <= room or not MARKS.search(formula):
        return [formula]
    parts = formula.split(chr(ord(BREAK) + depth))
    return [piece for part in parts for piece in _pieces(part, room, depth + 1)]


def rows(lines: Sequence[Line], room: float = LINE, flush: bool = False) -> list[list[str]]:
    """Each line's rows of an `align`: on the relations if they leave room, else flush left."""
    left = max(width(line.left) for line in lines)
    right = max(width(line.right or "") for line in lines) + 14
    fits = left + right <= room or left < room / 4
    on_relation = not flush and fits and all(line.right for line in lines)
    found = []
    for line in lines:
        if on_relation:
            head, *tail = broken(line.right or "", room - left - 14, room - left - 14 - INDENT)
            head = f"{unmarked(line.left)}&{line.relation} {head}"
        else:
            whole = line.left + (f"{BREAK}{line.relation} {line.right}" if line.right else "")
            # Keep each side whole if that is possible.
            sides = width(line.right or "") >= 30 and max(
                width(line.left), width(line.right or "") + 40
            ) <= room < width(whole)
            whole = (
                f"{unmarked(line.left)}{BREAK}{line.relation} {unmarked(line.right or '')}"
                if sides
                else whole
            )
            head, *tail = broken(whole, room, room - INDENT)
            # After the & a minus would be spaced as a subtraction.
            head = "&" + ("{-}" + head[1:] if head.startswith("-") else head)
        found.append(
            [
                head,
                *(
                    f"&{row}" if on_relation and row[0] == "=" else rf"&\qquad{{}}{row}"
                    for row in tail
                ),
            ]
        )
    return found


def display(lines: Sequence[Line], boxed: bool = False) -> str:
    laid_out = rows(lines)
    if boxed and sum(map(len, laid_out)) > MOST_BOXED:
        if len(lines) == 1:
            return display(lines)
        half = len(lines) // 2
        return display(lines[:half], True) + "\n" + display(lines[half:], True)
    ends = [rf"\label{{{line.label}}}" if line.label else r"\notag" for line in lines]
    body = "\\\\[2pt]\n".join(
        "\\notag\\\\*\n".join(own[:4]) + "".join(f"\\notag\\\\\n{row}" for row in own[4:]) + end
        for own, end in zip(laid_out, ends, strict=True)
    )
    if len(laid_out) == 1 == len(laid_out[0]):
        text = (
            f"\\begin{{equation}}\n{laid_out[0][0].replace('&', '', 1)}{ends[0]}\n\\end{{equation}}"
        )
    else:
        text = f"\\begin{{align}}\n{body}\n\\end{{align}}"
    return f"\\begin{{result}}{text}\\end{{result}}" if boxed else text


def side_by_side(formulae: Sequence[str]) -> str:
    """Short results in a row, as many to a line as fit."""
    lines = [[formulae[0]]]
    for formula in formulae[1:]:
        fits = sum(width(f) + 25 for f in (*lines[-1], formula)) <= LINE + 40
        lines[-1].append(formula) if fits else lines.append([formula])
    if any(width(formula) > LINE for formula in formulae):
        return display([Line(formula) for formula in formulae])
    body = "\\\\\n".join(r",\qquad ".join(map(unmarked, line)) for line in lines)
    return f"\\begin{{gather*}}\n{body}\n\\end{{gather*}}"


class Block(NamedTuple):
    """A matrix or column with its width, which `metrics` cannot read from its rows."""

    tex: str
    width: float


def matrix(entries: Sequence[Sequence[str]]) -> Block:
    columns = [max(map(width, column)) for column in zip(*entries, strict=True)]
    body = r"\\[3pt]".join("&".join(map(unmarked, row)) for row in entries)
    return Block(rf"\begin{{bmatrix}}{body}\end{{bmatrix}}", sum(columns) + 10 * len(columns) + 4)


def column(entries: Sequence[str]) -> Block:
    return matrix([[entry] for entry in entries])


def noted(formula: str, note: str, wide: float | None = None) -> Block:
    """With a few words under a brace."""
    size = width(formula) if wide is None else wide
    return Block(rf"\noted{{{unmarked(formula)}}}{{{note}}}", max(size, 3.9 * len(note)) + 3.4)


def blocks(parts: Sequence[tuple[str, Block]], label: str | None = None) -> str | None:
    """Blocks with the sign before each, on as many lines as they need; None if one is too wide."""
    if any(block.width > LINE - INDENT - 14 for _, block in parts):
        return None
    lines, used = [""], 0.0
    for sign, block in parts:
        if lines[-1] and sign and used + block.width + 13 > LINE:
            lines.append(r"\qquad{}")
            used = INDENT
        lines[-1] += sign + " " + block.tex
        used += block.width + 13 * bool(sign)
    end = rf"\label{{{label}}}" if label else r"\notag"
    if len(lines) == 1:
        return f"\\begin{{equation}}\n{lines[0]}{end}\n\\end{{equation}}"
    return "\\begin{align}\n&" + "\\notag\\\\*\n&".join(lines) + end + "\n\\end{align}"


def plain_block(formula: str) -> Block:
    return Block(unmarked(formula), width(formula))
