"""Mathematics as one line of plain text, for messages."""

from mechsolve.document import mathematics as m
from mechsolve.document.steps import Step

_ACCENTS = {m.Accent.DOT: "'", m.Accent.DDOT: "''", m.Accent.DDDOT: "'''"}
_JOINS = {m.Join.TIMES: " × ", m.Join.DOT: " · "}


def plain(node: "m.Script | Step") -> str:
    match node:
        case str():
            return node
        case tuple():
            return "".join(map(plain, node))
        case Step((first, *others), relations):
            pairs = zip(relations, others, strict=True)
            return " ".join([plain(first), *(f"{sign} {plain(member)}" for sign, member in pairs)])
        case m.Name():
            marks = [f"{sign}{plain(s)}" for sign, s in (("_", node.sub), ("^", node.sup)) if s]
            accent = _ACCENTS.get(node.accent, "") if node.accent else ""
            return "".join([f"{node.prefix} ".lstrip(), node.letter, *marks, accent])
        case m.Number():
            power = "" if node.exponent is None else f"e{node.exponent}"
            return f"{node.digits}{power} {node.unit}".strip()
        case m.Terms(terms):
            return " ".join(f"{sign} {plain(size)}" for sign, size in terms).removeprefix("+ ")
        case m.Product(factors, join):
            return _JOINS.get(join, " ").join(map(plain, factors))
        case m.Quotient(top, bottom):
            return f"{_closed(top)}/{_closed(bottom)}"
        case m.Power(base, exponent):
            return f"{plain(base)}^{_closed(exponent)}"
        case m.Root(content):
            return f"sqrt({plain(content)})"
        case m.Transposed(content):
            return f"{plain(content)}^T"
        case m.Absolute(content):
            return f"|{plain(content)}|"
        case m.Fence(content):
            return f"({plain(content)})"
        case m.InUnits(content, exponent, unit):
            return f"{plain(content)}{f'e{exponent}' if exponent else ''} {unit}".strip()
        case m.Skew(content):
            return f"[{plain(content)} ×]"
        case m.Around(content):
            return plain(content)
        case m.Call(function, argument, power):
            return f"{function}{'' if power == 1 else f'^{power}'} {plain(argument)}"
        case m.Listed(entries):
            return ", ".join(map(plain, entries))
        case m.Matrix(rows):
            return "[" + "; ".join(", ".join(map(plain, row)) for row in rows) + "]"
        case m.Derivative(of, by):
            return f"d{_closed(of)}/" + " ".join(f"d{plain(name)}" for name in by)
        case m.Integral(integrand, variable, lower, upper):
            limits = f"{plain(variable)} from {plain(lower)} to {plain(upper)}"
            return f"integral of {plain(integrand)} for {limits}"
        case m.OverMass(term):
            return f"integral of {plain(term)} dm"
        case m.Summation(term):
            return f"sum of {plain(term)}"
        case m.Segment(ends):
            return "".join(map(plain, ends))
    raise TypeError(f"no text for {node!r}")


def _closed(node: m.Math) -> str:
    return plain(node) if isinstance(node, m.Name | m.Number | m.Fence) else f"({plain(node)})"
