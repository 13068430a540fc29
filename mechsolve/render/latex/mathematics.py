"""A formula as TeX, in the pieces between which a line may break."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from mechsolve.document import mathematics as m
from mechsolve.document import metrics
from mechsolve.document.metrics import width
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Prose
from mechsolve.model.letters import GREEK
from mechsolve.render.latex import proofreading

AT_RELATION = -1  # the level of a break before an equals sign; 0 is before an outermost sign
WIDEST_NOTED = metrics.LINE - 40  # a line cannot break under a brace
NOTE_LETTER = 3.9  # points

RELATIONS = {"≈": r"\approx ", "≠": r"\ne ", "≤": r"\le ", "≥": r"\ge "}
_SIGNS = {"±": r"\pm ", "∓": r"\mp "}
_JOINS = {m.Join.NOTHING: "", m.Join.SPACE: r"\,", m.Join.TIMES: r"\times ", m.Join.DOT: r"\cdot "}
_COMMANDS = {*GREEK.values(), "ell", "varphi", "varepsilon", "vartheta", "nabla"} - {"omicron"}
_NO_COMMAND = ("atan2", "diag", "rank", "sgn", "step", "tr")
_FONTS = {m.Font.UPRIGHT: "mathrm", m.Font.SANS: "mathsf", m.Font.SCRIPT: "mathcal"}


class Piece(NamedTuple):
    tex: str
    width: float
    level: int | None = None  # if a line may break before it: how many brackets deep that is


@dataclass(frozen=True)
class Formulae:
    words: Callable[[Phrase | Prose], str]
    notes: bool = True

    def __call__(self, formula: m.Math | Step) -> str:
        """Without its dollars."""
        return "".join(piece.tex for piece in self.chain(formula))

    def chain(self, formula: m.Math | Step) -> list[Piece]:
        """Raises FalseStep if the TeX does not say what the formula does."""
        pieces = self._chain(formula) if isinstance(formula, Step) else self.pieces(formula)
        proofreading.proofread(formula, "".join(piece.tex for piece in pieces))
        return pieces

    def _chain(self, step: Step) -> list[Piece]:
        noted = (n for member in step.members for n in member.walk() if isinstance(n, m.Noted))
        if self.notes and any(width(node) > WIDEST_NOTED for node in noted):
            return replace(self, notes=False)._chain(step)
        pieces = self.pieces(step.members[0])
        for relation, member in zip(step.relations, step.members[1:], strict=True):
            sign = Piece(RELATIONS.get(relation, relation), metrics.RELATION, AT_RELATION)
            pieces += [sign, *self.pieces(member)]
        return pieces

    def pieces(self, node: m.Math, level: int = 0) -> list[Piece]:
        match node:
            case m.Terms((first, *others)):
                lead = Piece(_SIGNS.get(first.sign, first.sign), metrics.LEADING_SIGN)
                found = [] if first.sign == "+" else [lead]
                found += self.pieces(first.size, level)
                for sign, size in others:
                    found.append(Piece(_SIGNS.get(sign, sign), metrics.SIGN, level))
                    found += self.pieces(size, level)
                return found
            case m.Product((first, *others)):
                found = self.pieces(first, level)
                for before, factor in zip(node.factors, others, strict=False):
                    join = Piece(_join(before, factor, node.join), metrics.join_width(node))
                    found += [join, *self.pieces(factor, level)]
                return found
            case m.Fence(content):
                left, right = (Piece(side, metrics.fence_width(node)) for side in _sides(node))
                return [left, *self.pieces(content, level + 1), right]
            case m.Power(m.Fence() as base, exponent):
                raised = Piece(f"^{{{self._tex(exponent)}}}", width(node) - width(base))
                return [*self.pieces(base, level), raised]
            case m.Quotient(top, bottom, m.Bar.SLASH):
                return [*self.pieces(top, level), Piece("/", 5.0), *self.pieces(bottom, level)]
            case m.Noted(content) if not self.notes:
                return self.pieces(content, level)
            case m.Noted(content, note):
                words = self.words(note)
                wide = max(width(content), NOTE_LETTER * len(words)) + 3.4
                return [Piece(rf"\noted{{{self._tex(content)}}}{{{words}}}", wide)]
        return [Piece(self._tex(node), width(node))]

    def _tex(self, node: m.Math) -> str:
        tex = self._tex
        match node:
            case m.Name():
                return self._name(node)
            case m.Number():
                return _number(node)
            case m.Quotient(top, bottom, bar) if bar != m.Bar.SLASH:
                command = "tfrac" if bar == m.Bar.SMALL else "frac"
                return rf"\{command}{{{tex(top)}}}{{{tex(bottom)}}}"
            case m.Power(m.Name() as base, exponent):
                return self._name(base, tex(exponent))
            case m.Power(base, exponent):
                return f"{tex(base)}^{{{tex(exponent)}}}"
            case m.Transposed(m.Name() as content):
                return self._name(content, r"\mathsf{T}")
            case m.Transposed(content):
                return rf"{tex(content)}^{{\mathsf{{T}}}}"
            case m.Root(content):
                return rf"\sqrt{{{tex(content)}}}"
            case m.InUnits(content, exponent, text):
                power = rf"\times10^{{{exponent}}}" if exponent else ""
                spaced = unit(text).replace(", ", r",\ ")
                return tex(content) + power + (rf"\ {spaced}" if text else "")
            case m.Skew(content):
                return rf"[{tex(content)}{{\times}}]"
            case m.Marked(content):
                return rf"\pivot{{{tex(content)}}}"
            case m.Call(function, argument, power):
                word = metrics.function_word(function)
                head = rf"\operatorname{{{word}}}" if word in _NO_COMMAND else f"\\{word}"
                raised = "" if power == 1 else f"^{{{power}}}"
                return (
                    head + raised + ("" if isinstance(argument, m.Fence) else " ") + tex(argument)
                )
            case m.Listed(entries):
                has_numbers = any(isinstance(entry, m.Number) for entry in entries)
                return (r",\," if has_numbers else ",").join(map(tex, entries))
            case m.Matrix():
                return self._matrix(node)
            case m.Derivative():
                return self._derivative(node)
            case m.Integral(integrand, variable, lower, upper):
                body = m.Fence(integrand) if isinstance(integrand, m.Terms) else integrand
                return rf"\int_{{{tex(lower)}}}^{{{tex(upper)}}}{tex(body)}\,d{tex(variable)}"
            case m.OverMass(term):
                return rf"\int {tex(term)}\,dm"
            case m.Summation(term):
                index = f"_{{{self._script(node.index)}}}" if node.index else ""
                return rf"{{\textstyle\sum{index}}}{tex(term)}"
            case m.Segment(ends):
                return rf"\overline{{{''.join(map(tex, ends))}}}"
            case m.Terms() | m.Product() | m.Fence() | m.Quotient() | m.Noted():
                return "".join(piece.tex for piece in self.pieces(node))
        raise TypeError(f"no TeX for {node!r}")

    def _name(self, name: m.Name, exponent: str = "") -> str:
        letter = _italic(name.letter) if name.font == m.Font.ITALIC else _styled(name)
        letter = rf"\tilde{{{letter}}}" if name.tilde else letter
        text = rf"\{name.accent.name.lower()}{{{letter}}}" if name.accent else letter
        if name.sub:
            text += f"_{{{self._script(name.sub)}}}"
        if name.sup:
            text += f"^{{{self._script(name.sup)}}}"
        if exponent:
            text = (f"{{{text}}}" if name.sup else text) + f"^{{{exponent}}}"
        above, below = self._script(name.frame), self._script(name.from_frame)
        if below and len(above) != len(below):
            text = rf"\prescript{{{above}}}{{{below}}}{{{text}}}"
        elif above:
            text = f"{{}}^{{{above}}}" + (f"_{{{below}}}" if below else "") + text
        prefix = f"{_word(name.prefix, 'mathit', 1)} " if name.prefix else ""
        return prefix + text + (f"({name.argument})" if name.argument else "")

    def _script(self, script: m.Script) -> str:
        if isinstance(script, tuple):
            return " ".join(map(self._script, script))
        if isinstance(script, m.Math):
            return self._tex(script)
        if not re.fullmatch(r"[A-Za-z0-9+\-,:/*' ]*", script):
            raise ValueError(f"{script!r} cannot be a subscript")
        spelt = re.sub("[A-Za-z0-9]+", lambda word: _word(word[0], "mathrm", 2), script)
        return spelt.replace("'", r"\prime ")

    def _matrix(self, node: m.Matrix) -> str:
        rows = ["&".join(map(self._tex, row)) for row in node.rows]
        whole = "".join(rows)
        if r"\frac" in whole:
            rows, gap = [row.replace(r"\frac", r"\dfrac") for row in rows], "[10pt]"
        else:
            gap = "[3pt]" if r"\tfrac" in whole else "[1pt]" if re.search(r"\^|dot", whole) else ""
        # The braces keep a leading square bracket from being read as an option of \\.
        body = rf"\\{gap}".join(f"{{}}{row}" if row.startswith("[") else row for row in rows)
        entries = (e.content if isinstance(e, m.Marked) else e for e in node.children)
        if all(isinstance(entry, m.Number) for entry in entries):
            return rf"\begin{{bmatrix*}}[r]{body}\end{{bmatrix*}}"
        return rf"\begin{{bmatrix}}{body}\end{{bmatrix}}"

    def _derivative(self, node: m.Derivative) -> str:
        d, order = r"\partial " if node.partial else "d", len(node.by)
        operand = self._tex(node.of)
        top = (d if order == 1 else f"{d.strip()}^{{{order}}}") + ("" if node.outside else operand)
        if order > 1 and len(set(node.by)) == 1:
            bottom = d + self._name(node.by[0], str(order))
        else:
            bottom = r"\,".join(d + self._name(name) for name in node.by)
        fraction = f"{top}/{bottom}" if node.bar == m.Bar.SLASH else rf"\frac{{{top}}}{{{bottom}}}"
        return fraction + operand if node.outside else fraction


def unit(text: str) -> str:
    """Upright, with one slash: kg/m/s becomes kg/(m s)."""
    above, *below = (
        re.sub(r"\^(-?[\d/.]+)", r"^{\1}", part).replace("*", r"\,")
        for part in re.split(r"/(?!\d)", text.replace("%", r"\%"))
    )
    divisor = "({})".format(r"\,".join(below)) if below[1:] else "".join(below)
    joined = re.sub("[µμ]", r"\\mu ", f"{above}/{divisor}" if below else above)
    joined = re.sub(r"\bpi\b", r"\\pi", joined)
    return rf"\mathrm{{{joined}}}" if text else ""


def _number(number: m.Number) -> str:
    digits = number.digits
    if number.exponent is not None:
        digits += rf"\times10^{{{number.exponent}}}"
    if number.unit == "deg":
        return rf"{digits}^\circ" if number.exponent is None else rf"{{{digits}}}^\circ"
    return rf"{digits}\ {unit(number.unit)}" if number.unit else digits


def _word(word: str, font: str, longest_plain: int) -> str:
    if word in _COMMANDS:
        return f"\\{word}"
    plain = len(word) <= longest_plain or word.isdigit() or re.fullmatch(r"\d+[a-z]", word)
    return word if plain and word not in ("st", "eq") else f"\\{font}{{{word}}}"


def _italic(letter: str) -> str:
    """Capitals in a row are the letters of points, as in the rod AB."""
    return letter if letter.isupper() else _word(letter, "mathit", 1)


def _styled(name: m.Name) -> str:
    if name.font == m.Font.BOLD_SCRIPT:
        return rf"\boldsymbol{{\mathcal{{{name.letter}}}}}"
    greek = name.letter in _COMMANDS
    font = _FONTS.get(name.font) or ("boldsymbol" if greek else "mathbf")
    return "\\" + font + ("{\\" if greek else "{") + name.letter + "}"


def _sides(fence: m.Fence) -> tuple[str, str]:
    size = ("", "big", "bigg")[fence.height]
    if isinstance(fence, m.Absolute):
        return (rf"\{size}l|", rf"\{size}r|") if size else (r"\lvert ", r"\rvert ")
    left, right = "[]" if fence.square else "()"
    return (rf"\{size}l{left}", rf"\{size}r{right}") if size else (left, right)


def _join(before: m.Math, factor: m.Math, join: m.Join) -> str:
    """A thin space sets off a name of several letters, one with an argument, and a variation."""
    if join != m.Join.NOTHING:
        return _JOINS[join]
    first, second = (side.base if isinstance(side, m.Power) else side for side in (before, factor))
    names = [side for side in (first, second) if isinstance(side, m.Name)]
    spaced = (
        any(len(name.letter) > 1 and name.letter not in _COMMANDS for name in names)
        or (isinstance(first, m.Name) and first.argument)
        or (isinstance(second, m.Name) and (second.prefix or second.frame))
    )
    return r" \," if spaced and not isinstance(second, m.Call | m.Fence) else " "
