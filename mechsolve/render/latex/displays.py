"""Lays steps out as displayed equations, breaking those that are too long for a line."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from mechsolve.document.metrics import LINE, RELATION
from mechsolve.render.latex.mathematics import AT_RELATION, Piece

INDENT, GAP, SIGN_MARK = 22.0, 24.0, 26.0  # points
MOST_BOXED = 18  # lines and rows of matrices; a box cannot break across pages
SHORT_SIDE = 30.0  # a side narrower than this does not get a line to itself

Row = list[Piece]


class Line(NamedTuple):
    """One step."""

    pieces: Row
    label: str | None
    has_matrix: bool

    @property
    def sides(self) -> tuple[Row, Row]:
        """The left side, and the rest from its first relation on."""
        starts = (i for i, piece in enumerate(self.pieces) if piece.level == AT_RELATION)
        cut = next(starts, len(self.pieces))
        return self.pieces[:cut], self.pieces[cut:]


def display(lines: Sequence[Line], boxed: bool = False) -> str:
    """One under another, on their equals signs. Equations of matrices share a line if they fit."""
    if not lines:
        return ""
    text = _with_matrices(lines, boxed) if any(line.has_matrix for line in lines) else _align(lines)
    if not boxed:
        return text
    if text.count("\\\\") < MOST_BOXED:
        return f"\\begin{{result}}{text}\\end{{result}}"
    half = len(lines) // 2
    return display(lines[:half], True) + "\n" + display(lines[half:], True) if half else text


def side_by_side(lines: Sequence[Line], boxed: bool = False) -> str:
    """Short results in a row, as many to a line as fit."""
    if not lines or any(_width(line.pieces) > LINE or line.label for line in lines):
        return display(lines, boxed)
    rows = (
        r",\qquad ".join(_tex(line.pieces) for line in row) for row in _packed(lines, LINE + 15)
    )
    text = "\\begin{gather*}\n" + "\\\\\n".join(rows) + "\n\\end{gather*}"
    return f"\\begin{{result}}{text}\\end{{result}}" if boxed else text


def in_two_columns(lines: Sequence[Line]) -> str:
    """Chains of two or three members. The third stand in a column if all fit, and else below."""
    chains = [_split(line.pieces, AT_RELATION) for line in lines]
    room = LINE - 40 + RELATION
    second = max(_width(chain[1]) for chain in chains)
    third = max(_width(chain[2]) if chain[2:] else RELATION for chain in chains)
    texts = []
    for (name, first, *others), line in zip(chains, lines, strict=True):
        head, *tail = (_tex(row) for row in broken(first, room, room - INDENT))
        rows = [f"{_tex(name)}&{head}", *(rf"&\qquad{{}}{row}" for row in tail)]
        for other in others:
            if second + third <= LINE and not tail:
                rows[-1] += f"&&{_tex(other)}"
            else:
                head, *tail = (_tex(row) for row in broken(other, room, room - INDENT))
                rows += [f"&{head}", *(rf"&\qquad{{}}{row}" for row in tail)]
        texts.append("\\notag\\\\*\n".join(rows) + _end(line))
    return "\\begin{alignat}{2}\n" + "\\\\*[2pt]\n".join(texts) + "\n\\end{alignat}"


def in_pairs(pairs: Sequence[Sequence[Line]]) -> str:
    """Two short equations to a row, each column on its equals signs."""
    rows = (r",\qquad&".join("&".join(map(_tex, line.sides)) for line in pair) for pair in pairs)
    return "\\begin{alignat*}{2}\n" + "\\\\\n".join(rows) + "\n\\end{alignat*}"


def in_columns(lines: Sequence[Line], boxed: bool = False) -> str:
    """Many short equations, as many to a row as fit, each column on its equals signs."""
    if not lines:
        return ""
    widest = max(_width(line.pieces) for line in lines) + 18
    rows = math.ceil(len(lines) / max(1, (LINE + 30) // widest))
    count = math.ceil(len(lines) / rows)
    cells = ["&".join(map(_tex, line.sides)) for line in lines]
    body = "\\\\[2pt]\n".join("&".join(cells[i : i + count]) for i in range(0, len(cells), count))
    text = f"\\begin{{align*}}\n{body}\n\\end{{align*}}"
    return f"\\begin{{result}}{text}\\end{{result}}" if boxed else text


def beside_laws(marks: Sequence[str], laws: Sequence[Line], lines: Sequence[Line]) -> str:
    """Sign mark, law, the equation and its number. The equations line up if they all fit."""
    room = LINE - SIGN_MARK - max(_width(law.pieces) for law in laws)
    left, right = (max(_width(line.sides[side]) for line in lines) for side in (0, 1))
    rows = []
    for mark, law, line in zip(marks, laws, lines, strict=True):
        if left + right <= room:
            equation = "&".join(map(_tex, line.sides))
        else:
            equation = "\\notag\\\\*\n&&".join(_flush_left(line, room))
        rows.append(rf"&{mark}\textstyle {_tex(law.pieces)}\qquad&{equation}{_end(line)}")
    between = "\\\\*[3pt]\n" if left + right <= room else "\\\\[3pt]\n"
    return "\\begin{alignat}{2}\n" + between.join(rows) + "\n\\end{alignat}"


def broken(pieces: Row, first: float, rest: float) -> list[Row]:
    """Break before an equals sign; then before outermost signs; and inside a bracket only last."""
    rows: list[list[Row]] = [[]]
    room = first
    for side in _split(pieces, AT_RELATION):
        for chunk in _chunks(side, min(first, rest), 0):
            if rows[-1] and sum(map(_width, [*rows[-1], chunk])) > room:
                rows.append([])
                room = rest
            rows[-1].append(chunk)
    if len(rows) > 1 and len(rows[-2]) > 1:
        # "= 0" takes the last term with it, so as not to stand alone.
        last = sum(map(_width, rows[-1]))
        if last < SHORT_SIDE and last + _width(rows[-2][-1]) <= rest:
            rows[-1].insert(0, rows[-2].pop())
    return [[piece for chunk in row for piece in chunk] for row in rows]


def aligned_rows(lines: Sequence[Line], room: float = LINE) -> list[list[str]]:
    """Each line's rows of an `align`: on the relations if they leave room, else flush left."""
    left, right = (max(_width(line.sides[side]) for line in lines) for side in (0, 1))
    fits = left + right <= room or left < room / 4
    if fits and all(line.sides[1] for line in lines):
        return [_on_relation(line, room - left) for line in lines]
    return [_flush_left(line, room) for line in lines]


def _on_relation(line: Line, room: float) -> list[str]:
    left, right = line.sides
    head, *tail = broken(right, room, room - RELATION - INDENT)
    continued = ("&" if row[0].level == AT_RELATION else r"&\qquad{}" for row in tail)
    return [f"{_tex(left)}&{_tex(head)}", *map(str.__add__, continued, map(_tex, tail))]


def _flush_left(line: Line, room: float) -> list[str]:
    left, right = line.sides
    whole_sides = max(_width(left), _width(right) + INDENT) <= room < _width(line.pieces)
    if whole_sides and _width(right) >= SHORT_SIDE + RELATION:
        head, *tail = left, right
    else:
        head, *tail = broken(line.pieces, room, room - INDENT)
    first = _tex(head)
    # After the & a minus would be spaced as a subtraction.
    first = "{-}" + first[1:] if first.startswith("-") else first
    return [f"&{first}", *(rf"&\qquad{{}}{_tex(row)}" for row in tail)]


def _align(lines: Sequence[Line]) -> str:
    rows = aligned_rows(lines)
    if len(rows) == 1 == len(rows[0]):
        return f"\\begin{{equation}}\n{_tex(lines[0].pieces)}{_end(lines[0])}\n\\end{{equation}}"
    # A page may end after the fourth row of an equation, but not sooner.
    body = "\\\\[2pt]\n".join(
        "\\notag\\\\*\n".join(own[:4])
        + "".join(f"\\notag\\\\\n{row}" for row in own[4:])
        + _end(line)
        for own, line in zip(rows, lines, strict=True)
    )
    return f"\\begin{{align}}\n{body}\n\\end{{align}}"


def _with_matrices(lines: Sequence[Line], boxed: bool) -> str:
    """A long run of plain lines is a display of its own, so that a page can end inside it."""
    displays: list[list[str] | str] = []
    for has_matrix, group in groupby(lines, lambda line: line.has_matrix):
        run = list(group)
        short = sum(map(len, aligned_rows(run))) <= 7 and not any(line.label for line in run[:-1])
        if not (has_matrix or short):
            displays.append(_align(run))
            continue
        rows = list(map(_abreast, _packed(run, LINE))) if has_matrix else [_stacked(run)]
        if displays and isinstance(displays[-1], list):
            displays[-1] += rows
        else:
            displays.append(rows)
    return ("\\vspace{5pt}\n" if boxed else "\\vspace{-6pt}\n").join(
        own
        if isinstance(own, str)
        else "\\begin{gather}\n" + "\\\\[3pt]\n".join(own) + "\n\\end{gather}"
        for own in displays
    )


def _abreast(lines: list[Line]) -> str:
    if _width(lines[0].pieces) > LINE:
        return _stacked(lines)
    return r",\qquad ".join(_tex(line.pieces) for line in lines) + _end(lines[-1])


def _stacked(lines: list[Line]) -> str:
    body = "\\\\\n".join(row for own in aligned_rows(lines) for row in own)
    # TeX must not meet an & as it looks for an option: that upsets a matrix later in the row.
    body = "{}" + body if body.startswith("&") else body
    return f"\\begin{{aligned}}{body}\\end{{aligned}}{_end(lines[-1])}"


def _packed(lines: Sequence[Line], room: float) -> list[list[Line]]:
    """A numbered line ends its row."""
    rows: list[list[Line]] = []
    for line in lines:
        used = sum(_width(own.pieces) + GAP for own in rows[-1]) if rows else room
        if rows and not rows[-1][-1].label and used + _width(line.pieces) <= room:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _split(pieces: Row, level: int) -> list[Row]:
    parts: list[Row] = []
    for piece in pieces:
        if piece.level == level or not parts:
            parts.append([])
        parts[-1].append(piece)
    return parts


def _chunks(pieces: Row, room: float, level: int) -> list[Row]:
    if _width(pieces) <= room or all(p.level is None or p.level < level for p in pieces[1:]):
        return [pieces]
    return [chunk for part in _split(pieces, level) for chunk in _chunks(part, room, level + 1)]


def _width(pieces: Row) -> float:
    return sum(piece.width for piece in pieces)


def _tex(pieces: Row) -> str:
    return "".join(piece.tex for piece in pieces)


def _end(line: Line) -> str:
    return rf"\label{{{line.label}}}" if line.label else r"\notag"
