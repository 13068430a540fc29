"""Marks the author's answers on every route: numbers by their digits, and formulae as formulae."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.sums import Sum, exact
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import Answer, Claim, Keyed, Number, has_symbols
from mechsolve.verify.results import (
    Each,
    Indeterminate,
    Scalar,
    Unordered,
    Unsettled,
    Value,
    Vector,
)

ROUNDING = 1e-12  # of the largest term of a formula
_IN_ANY_ORDER = ("singular.", "isotropic.")
_MOST_KEYS_NAMED = 40

# What is wrong with a claimed formula, by the result's own formula. The string is its key.
Compare = Callable[[Sum, Scalar, str], Iterator[str]]


class Mark(NamedTuple):
    path: KeyPath
    complaint: str | None  # None if the answer is right


class Variation(NamedTuple):
    """The same problem, solved with other values of its parameters."""

    changes: Mapping[str, str]  # the new values, as they would be typed
    results: Mapping[str, Value]


def mark_answers(
    answers: Mapping[KeyPath, Keyed],
    results: Mapping[str, Value],
    variations: Callable[[], Iterable[Variation]],
    compare: Compare | None = None,
) -> list[Mark]:
    """`variations` is called only for a formula whose result is known only as a number."""
    marks = []
    for path, (key, answer) in answers.items():
        try:
            if key not in results:
                raise Fault(f'there is no result named "{key}" to check', _hint(key, results))
            judge = _Judge(compare, has_symbols(answer))
            found = list(judge.answer(answer, results[key], key))
            if judge.undecided and not found:
                found = _elsewhere(answer, key, variations())
            marks.append(Mark(path, "\n".join(found) or None))
        except Fault as fault:
            raise Fault(fault.message, fault.hint, ("answers", *path)) from None
    return marks


def complaints(answer: Answer, right: Value, key: str, compare: Compare) -> list[str]:
    """What is wrong with an answer, without solving the problem again."""
    return list(_Judge(compare, has_symbols(answer)).answer(answer, right, key))


def _hint(key: str, results: Mapping[str, Value]) -> str:
    if len(results) <= _MOST_KEYS_NAMED:
        return suggestion(key, results, "the keys here are " + ", ".join(results))
    stems = dict.fromkeys(own.partition(".")[0] for own in results)
    return suggestion(key, results, "the keys here begin with " + ", ".join(stems))


def _elsewhere(answer: Answer, key: str, variations: Iterable[Variation]) -> list[str]:
    judge = _Judge(None, in_symbols=True, given=False)
    for changes, results in variations:
        if key in results and (found := list(judge.answer(answer, results[key], key))):
            values = ", ".join(f"{name} = {value}" for name, value in changes.items())
            return [
                f"yours is right only for the given values; with {values},",
                *found,
                'if parameters are related by design, say so in [parameters], as in b = "2*a"',
            ]
    return []


@dataclass
class _Judge:
    compare: Compare | None
    in_symbols: bool  # some entry of the answer has names in it
    given: bool = True  # with other values, only formulae can be held to anything
    undecided: bool = False  # a formula has been tried with the given values alone

    def answer(self, answer: Answer, right: Value, key: str) -> Iterator[str]:
        entries: list[Answer] = answer if isinstance(answer, list) else [answer]
        if isinstance(right, Vector):
            right = [*right.components] if isinstance(answer, list) else _as_one(answer, right, key)
        if isinstance(right, Unsettled):
            hint = "give every symbol a value, or remove this answer"
            raise Fault(f"{key} is not known to be the same for all values of the symbols", hint)
        if isinstance(right, Indeterminate):
            hint = "remove this answer, or the redundant constraint"
            raise Fault(f"{key} is statically indeterminate", hint)
        if isinstance(right, Each):
            for entry in entries:
                yield from self.answer(entry, right.scalar, key)
        elif isinstance(right, list):
            yield from self._entries(entries, right, key)
        elif isinstance(answer, list) or isinstance(right, bool) != (answer.truth is not None):
            form = "true or false" if isinstance(right, bool) else "one number or formula"
            raise Fault(f"{key} is {form}", "change the form of the answer")
        elif isinstance(right, bool):
            if answer.truth != right:
                yield f"{key} is {str(right).lower()}"
        elif (formula := self._as_formula(answer, right)) is not None:
            yield from self._formula(formula, right, key)
        elif self.given:
            yield from _number(answer, right, key)

    def _entries(self, entries: list[Answer], rights: list[Value], key: str) -> Iterator[str]:
        if len(entries) != len(rights):
            if self.given:
                yield f"{key} has {len(rights)} entries, not {len(entries)}"
            return
        if key.startswith("mode_shapes["):
            rights = self._scaled_like(entries, rights)
        # Frequencies that are equal with the given values may part in either order.
        elif (
            isinstance(rights, Unordered)
            or key.startswith(_IN_ANY_ORDER)
            or (key == "natural_frequencies" and not self.given)
        ):
            rights = self._matched(entries, rights, key)
        for index, (entry, right) in enumerate(zip(entries, rights, strict=True), 1):
            yield from self.answer(entry, right, f"{key}[{index}]")

    def _matched(self, entries: list[Answer], rights: list[Value], key: str) -> list[Value]:
        """In the author's order. Formulae choose first, since they fit the fewest."""
        left, chosen = list(range(len(rights))), {}
        for place in sorted(range(len(entries)), key=lambda k: not has_symbols(entries[k])):
            fits = (k for k in left if not any(self.answer(entries[place], rights[k], f"{key}[]")))
            if (fit := next(fits, None)) is not None:
                chosen[place] = fit
                left.remove(fit)
        return [rights[chosen[k] if k in chosen else left.pop(0)] for k in range(len(entries))]

    def _as_formula(self, claim: Claim, right: Scalar) -> Sum | None:
        """None if the claim speaks only of the given values."""
        if claim.formula is not None and claim.formula.symbols:
            return claim.formula
        value = claim.formula
        if claim.number is not None and (None in claim.number.units or not claim.number.value):
            value = exact(claim.number.value)
        if value is None or right.number is None:
            in_full = claim.formula is not None or _constant(right) is None
            return value if in_full else None
        # Among formulae, the 0 and the 1 of [["-d", 0], [0, 1]] are formulae too.
        whole = claim.number is None or claim.text.lstrip("+-").isdigit()
        pure = not value or right.dimension in (None, dim.NUMBER)
        return value if self.in_symbols and whole and pure else None

    def _formula(self, claim: Sum, right: Scalar, key: str) -> Iterator[str]:
        # A state that is put in as floats leaves rounding where a constant claims a zero.
        rounded = claim.has(right.simulated) or bool(right.state and not claim.symbols)
        if right.refute is not None:
            if self.given and (difference := right.refute(claim)):
                yield f"{key}: {difference}"
        elif right.formula is not None and not (rounded and right.number is not None):
            if self.given:
                assert self.compare is not None
                yield from self.compare(claim, right, key)
        else:
            self.undecided = True
            yield from _value(claim, right, key, self.given)

    def _scaled_like(self, entries: list[Answer], shape: list[Value]) -> list[Value]:
        """A mode shape has no size of its own, so it takes the author's."""
        parts = [part for part in shape if isinstance(part, Scalar)]
        pairs = [
            (claim, part)
            for claim, part in zip(entries, parts, strict=True)
            if isinstance(claim, Claim) and claim.truth is None
        ]
        if parts[0].number is None:
            return _scaled_formulae(pairs, parts)
        largest = max(abs(part.number or 0) for part in parts)
        factor = _scale([(c, p) for c, p in pairs if abs(p.number or 0) > p.noise * largest])
        return [
            Scalar(None, (part.number or 0) * (factor or 1), values=part.values) for part in parts
        ]


def _as_one(claim: Claim, vector: Vector, key: str) -> Scalar:
    """Its size. A negative number can only mean the component of a vector along x or y."""
    if claim.number is None or claim.number.value >= 0:
        return vector.length
    parts = [own for own in vector.components if own.number is None or abs(own.number) > own.noise]
    if parts[1:]:
        hint = "give its size, which is positive, or its components in square brackets"
        raise Fault(f"{key} is a vector, so it cannot be {claim.text}", hint)
    return parts[0] if parts else vector.length


def _scale(pairs: list[tuple[Claim, Scalar]]) -> float:
    """Set by an exact entry, a 1 before others; or else the one that best suits rounded ones."""
    exacts, ranges = [], []
    for claim, part in pairs:
        assert part.number is not None
        if claim.number is None:
            assert claim.formula is not None
            value, error = sum(_terms(claim.formula, part.values)), 0.0
        else:
            size = next(iter(claim.number.units.values())).in_radians
            value, error = claim.number.value * size, claim.number.error * size
        if value and math.isfinite(value):
            if abs(value) == 1 or not error or claim.text.lstrip("+-").isdigit():
                exacts.append((abs(value) != 1, bool(error), value / part.number))
            ranges.append(sorted((value + e) / part.number for e in (-error, error)))
    if exacts:
        return min(exacts, key=lambda entry: entry[:2])[2]
    return (max(r[0] for r in ranges) + min(r[1] for r in ranges)) / 2 if ranges else 0.0


def _scaled_formulae(pairs: list[tuple[Claim, Scalar]], parts: list[Scalar]) -> list[Value]:
    for claim, part in pairs:
        value = claim.formula if claim.number is None else exact(claim.number.value)
        if value and part.formula:
            factor = value / part.formula
            return [replace(p, formula=p.formula and p.formula * factor) for p in parts]
    return [*parts]


def _constant(right: Scalar) -> float | None:
    if right.number is None and right.formula is not None and not right.formula.symbols:
        return float(evaluate(right.formula, {}))
    return right.number


def _number(claim: Claim, right: Scalar, key: str) -> Iterator[str]:
    number = _constant(right)
    if number is None:
        raise Fault(f"{key} has no numerical value here", "give every symbol a value, or a formula")
    if claim.number is None:
        assert claim.formula is not None
        yield from _value(claim.formula, replace(right, samples=()), key, given=True)
        return
    typed = claim.number
    truth = f"{key} is {number:.6g} {right.dimension.in_base_units() if right.dimension else ''}"
    truth = truth.strip().replace(" 1/s", " 1/s" if right.radians != 1 else " rad/s")
    units = [
        u for d, u in typed.units.items() if None in (d, right.dimension) or d == right.dimension
    ]
    if not units:
        yield f'{truth}, so it cannot be "{claim.text}": the dimensions differ'
    elif not any(_is_right(typed, _size(unit, right), number, right) for unit in units):
        unit, size = units[0].text, _size(units[0], right)
        converted = f" or {number / size:.6g} {unit}" if size != 1 else ""
        yield f"{truth}{converted}, not {claim.text}"


def _size(unit: Unit, right: Scalar) -> float:
    """1 Hz is 2π of an angular rate, but 1 of a result that itself counts cycles."""
    if unit.cycles or unit.angles:
        return unit.in_radians / right.radians
    return unit.in_si


def _is_right(typed: Number, size: float, number: float, right: Scalar) -> bool:
    allowed = typed.error * size * (1 + 1e-9)
    if not typed.error:
        allowed = right.accuracy * abs(number) if typed.value else right.noise
    return abs(_difference(typed.value * size, number, right)) <= allowed


def _difference(value: float, number: float, right: Scalar) -> float:
    return math.remainder(value - number, math.tau) if right.up_to_turns else value - number


def _terms(claim: Sum, values: Mapping[Symbol, float]) -> list[float]:
    try:
        return term_values(claim, values)
    except (*UNDEFINED, KeyError):
        return [math.nan]


def _value(claim: Sum, right: Scalar, key: str, given: bool) -> Iterator[str]:
    """A formula against the result's numbers."""
    samples = right.samples or ([] if right.number is None else [(right.values, right.number)])
    if not samples:
        raise Fault(f"{key} has no formula to compare with", "give every symbol a value")
    for index, (values, number) in enumerate(samples):
        terms = _terms(claim, values)
        allowed = right.accuracy * abs(number) + ROUNDING * max(map(abs, terms), default=0)
        value = sum(terms)
        if math.isfinite(value) and abs(_difference(value, number, right)) <= allowed + right.noise:
            continue
        where = " with the given values" if given else ""
        if index or right.number is None:
            named = sorted(claim.symbols & values.keys(), key=str)
            where = " at " + (", ".join(f"{s} = {values[s]:.6g}" for s in named) or "other states")
        yours = f"is {value:.7g} (SI units)" if math.isfinite(value) else "has no value"
        yield f"{key} is {number:.7g}{where}, and yours {yours}"
        return
