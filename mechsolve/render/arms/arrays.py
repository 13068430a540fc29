"""Equations between matrices, as many to a line as fit, with long entries listed under them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from mechsolve.render.tex import display
from mechsolve.render.tex.display import LINE, Block, Line, plain_block
from mechsolve.render.tex.metrics import width

Cells = Sequence[Sequence[str]]
SIGN, GAP = 14.0, 24.0  # points
WIDEST = LINE - display.INDENT - SIGN  # of a block that has a line to itself
MOST_BOXED = 20  # lines and rows of matrices; a box cannot break across pages


class Shown(NamedTuple):
    """Blocks that are equal to each other."""

    sides: Sequence[Block]
    label: str | None = None

    @property
    def width(self) -> float:
        return sum(side.width + SIGN for side in self.sides) - SIGN


Item = Shown | Line


def matrix(cells: Cells, numbers: bool = False) -> Block:
    tex, wide = display.matrix(cells)
    if r"\frac" in tex:
        tex = tex.replace(r"\frac", r"\dfrac").replace(r"\\[3pt]", r"\\[10pt]")
    elif r"\tfrac" not in tex:
        tex = tex.replace(r"\\[3pt]", r"\\[1pt]" if "^" in tex or "dot" in tex else r"\\")
    if numbers:
        tex = tex.replace("{bmatrix}", "{bmatrix*}").replace("{bmatrix*}", "{bmatrix*}[r]", 1)
    return Block(tex, wide + 8)


def column(cells: Iterable[str]) -> Block:
    return matrix([[cell] for cell in cells])


def product(*factors: Block | str) -> Block:
    blocks = [plain_block(f) if isinstance(f, str) else f for f in factors]
    return Block(" ".join(b.tex for b in blocks), sum(b.width + 2 for b in blocks))


def equal(*sides: Block | str | None, label: str | None = None) -> Shown:
    """A middle step is left out if it is too wide for a line."""
    blocks = [plain_block(s) if isinstance(s, str) else s for s in sides if s]
    steps = [block for block in blocks[1:-1] if block.width <= WIDEST]
    return Shown([blocks[0], *steps, *blocks[1:][-1:]], label)


def named_matrix(
    name: str,
    cells: Cells,
    entry: Callable[[int, int], str],
    *steps: Block | str | None,
    label: str | None = None,
) -> list[Item]:
    """The longest entries give way to their names until the matrix fits."""
    kept, lines = [list(row) for row in cells], {}
    places = [(i, j) for i, row in enumerate(cells) for j in range(len(row))]
    for i, j in sorted(places, key=lambda place: -width(cells[place[0]][place[1]])):
        if matrix(kept).width <= min(WIDEST, LINE - width(name) - SIGN):
            break
        kept[i][j] = entry(i, j)
        lines[entry(i, j)] = (i, j)
    rest = [Line(own, cells[i][j]) for own, (i, j) in sorted(lines.items(), key=lambda e: e[1])]
    return [equal(name, *steps, matrix(kept), label=label), *rest]


def named_column(
    name: str,
    cells: Sequence[str],
    entry: Callable[[int], str],
    *steps: Block | str | None,
    label: str | None = None,
) -> list[Item]:
    if set(cells) == {"0"}:
        return [equal(name, *steps, r"\mathbf{0}", label=label)]
    if len(cells) == 1:
        return [Line(entry(0), cells[0], label)]
    if column(cells).width <= WIDEST:
        return [equal(name, *steps, column(cells), label=label)]
    lines = [Line(entry(i), cell) for i, cell in enumerate(cells) if cell != "0"]
    if zeros := [entry(i) for i, cell in enumerate(cells) if cell == "0"]:
        lines.append(Line(zeros[0], "=".join([*zeros[1:], "0"])))
    head = [equal(name, *steps)] if any(steps) else []
    return [*head, *lines[:-1], lines[-1]._replace(label=label)]


def displayed(items: Sequence[Item], boxed: bool = False) -> str:
    lines = [item for item in items if isinstance(item, Line)]
    if len(lines) == len(items):
        return display.display(lines, boxed) if lines else ""
    # A long run of lines is a display of its own, so that a page can end inside it.
    displays: list[list[str] | str] = []
    for is_line, run in groupby(items, lambda item: isinstance(item, Line)):
        own: list[Any] = list(run)
        if is_line and not _is_short(own):
            displays.append(display.display(own))
        elif displays and isinstance(displays[-1], list):
            displays[-1] += [_aligned(own)] if is_line else _rows(own)
        else:
            displays.append([_aligned(own)] if is_line else _rows(own))
    text = ("\\vspace{5pt}\n" if boxed else "\\vspace{-6pt}\n").join(
        d if isinstance(d, str) else _gathered(d) for d in displays
    )
    fits = text.count("\\\\") <= MOST_BOXED
    return f"\\begin{{result}}{text}\\end{{result}}" if boxed and fits else text


def _gathered(rows: list[str]) -> str:
    return "\\begin{gather}\n" + "\\\\[3pt]\n".join(rows) + "\n\\end{gather}"


def _end(label: str | None) -> str:
    return rf"\label{{{label}}}" if label else r"\notag"


def _is_short(lines: list[Line]) -> bool:
    return sum(map(len, display.rows(lines))) <= 7 and not any(line.label for line in lines[:-1])


def _aligned(lines: list[Line]) -> str:
    body = "\\\\\n".join(row for own in display.rows(lines) for row in own)
    return f"\\begin{{aligned}}{body}\\end{{aligned}}{_end(lines[-1].label)}"


def _rows(items: list[Shown]) -> list[str]:
    rows: list[list[Shown]] = []
    for item in items:
        last = rows[-1] if rows else None
        if last and not last[-1].label and sum(s.width + GAP for s in last) + item.width <= LINE:
            last.append(item)
        else:
            rows.append([item])
    return [r",\qquad ".join(map(_chain, row)) + _end(row[-1].label) for row in rows]


def _chain(shown: Shown) -> str:
    """Broken before an equals sign where it is too long."""
    if shown.width <= LINE:
        return "=".join(side.tex for side in shown.sides)
    first, *others = shown.sides
    hangs = first.width + SIGN + max(side.width for side in others) <= LINE
    lines, used = [first.tex + "&" if hangs else "&" + first.tex], first.width
    for side in others:
        if used + SIGN + side.width > LINE:
            lines.append("&" if hangs else r"&\quad")
            used = first.width if hangs else 10
        lines[-1] += "=" + side.tex
        used += SIGN + side.width
    return r"\begin{aligned}" + r"\\".join(lines) + r"\end{aligned}"
