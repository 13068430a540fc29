"""The steps that eliminate the reactions, each with the facts for its reason."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ONE, Sum, bracket, total
from mechsolve.algebra.trig import is_wave
from mechsolve.derive.newton_euler.elimination import Cleared
from mechsolve.document.grouping import grouped
from mechsolve.render.page import Page
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width

SECTION = "newton-euler"


def steps(page: Page) -> list[dict[str, Any]]:
    method = page.derivation.newton_euler
    found: list[dict[str, Any]] = []
    shown: set[Symbol] = set()

    def solve(name: Symbol) -> None:
        step = method.solved[name]
        if step.removed and name not in shown:
            for earlier in step.removed:
                solve(earlier)
            shown.add(name)
            line = Line(page.math(name), page.math(step.value), page.label(SECTION, step.equation))
            if (
                found
                and found[-1]["kind"] == "solve"
                and not set(step.removed) & set(found[-1]["gives"])
            ):
                found[-1]["gives"].append(name)
                found[-1]["lines"].append(line)
                found[-1]["from"].append(_ref(page, step.balance.equation))
                found[-1]["using"] = list(dict.fromkeys(found[-1]["using"] + _using(page, step)))
            else:
                found.append(
                    {
                        "kind": "solve",
                        "gives": [name],
                        "lines": [line],
                        "from": [_ref(page, step.balance.equation)],
                        "using": _using(page, step),
                    }
                )

    unasked = [b for body in page.unasked for b in method.free_bodies[body.name].balances]
    for step in method.reduced:
        if step.removed and step.balance not in unasked:
            for name in step.removed:
                solve(name)
            found.append(_substitution(page, step))
    reduced = [step.equation for step in method.reduced]
    return found + [
        _combination(page, q, row)
        for q, row in method.rows.items()
        if row not in reduced and page.mechanism.owners[q] not in page.unasked
    ]


def _ref(page: Page, equation: Equation) -> str:
    return page.ref(SECTION, equation)


def _using(page: Page, step: Cleared) -> list[tuple[str, str]]:
    solved = page.derivation.newton_euler.solved
    return [(page.tex(name), _ref(page, solved[name].equation)) for name in step.removed]


def _substitution(page: Page, step: Cleared) -> dict[str, Any]:
    solved, own = page.derivation.newton_euler.solved, step.balance.equation
    facts = {
        "into": _ref(page, own),
        "using": _using(page, step),
        "lines": [page.line(step.equation, SECTION, step.equation)],
    }
    (_, _), (weight, _), *others = step.equation.sources
    if not others and weight in (ONE, -ONE) and not solved[step.removed[0]].removed:
        return facts | {"kind": "add" if weight == ONE else "subtract"}
    values = {name: bracket(grouped(solved[name].value, page.notation)) for name in step.removed}
    put_in = own.lhs.rewrite(lambda atom, power: values[atom] ** power if atom in values else None)
    raw = Line(page.math.as_it_is(put_in), page.math(own.rhs))
    before = total(weight * equation.residual for weight, equation in step.equation.sources)
    after = step.equation.residual
    gone = (before.symbols - after.symbols) & page.mechanism.rates | {
        s for s in page.mechanism.rates if put_in.has([s]) and not after.has([s])
    }
    return facts | {
        "kind": "substitute",
        "raw": [raw]
        if width(raw.left) < 2.2 * LINE and any(len(solved[n].value) > 1 for n in step.removed)
        else None,
        "cancelled": [page.tex(s) for s in sorted(gone, key=page.notation.factor_key)],
        "identity": _identity(before, after),
    }


def _identity(before: Sum, after: Sum) -> str | None:
    """Which trigonometric identity, if any, took the one to the other."""
    if before == after or not any(map(is_wave, (before - after).atoms)):
        return None
    return "addition" if any(map(is_wave, after.atoms - before.atoms)) else "pythagoras"


def _combination(page: Page, coordinate: Symbol, row: Equation) -> dict[str, Any]:
    mechanism, tensions = page.mechanism, page.derivation.names.tensions
    sources = [equation.residual for _, equation in row.sources]
    weights = sorted(row.sources, key=lambda source: source[0].negative)
    return {
        "kind": "combine",
        "coordinate": page.tex(coordinate),
        "terms": [
            {
                "negative": weight.negative,
                "weight": None
                if weight in (ONE, -ONE)
                else page.tex(-weight if weight.negative else weight),
                "divisor": _divisor(page, -weight if weight.negative else weight),
                "ref": _ref(page, equation),
            }
            for weight, equation in weights
        ],
        "relations": [
            page.ref("kinematics", q, otherwise="the constraints")
            for q in mechanism.dependent
            if any(s.has(with_rates([q])) for s in sources)
        ],
        "cancelled": [page.tex(name) for name in tensions if any(s.has([name]) for s in sources)],
        "lines": [page.line(row, SECTION, row)],
    }


def _divisor(page: Page, weight: Sum) -> str | None:
    """R, for the weight 1/R."""
    inverse = weight**-1
    return page.tex(inverse) if inverse.lone_symbol is not None else None
