"""Checks the author's answers about an arm, and says which terms of a wrong one are wrong."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import permutations

from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Sign
from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.sums import ZERO, Sum, exact, inside, total
from mechsolve.algebra.syntax import to_syntax
from mechsolve.algebra.trig import is_wave
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.questions import Answer
from mechsolve.verify.answers import Mark, _scaled_like, judge_number
from mechsolve.verify.truths import Right, Truth, Vector

SAMPLES = 8
AGREEMENT = 1e-10  # of the largest term; typed numbers reach the formulae in double precision
MOST_TERMS_SHOWN = 20
_UNORDERED = ("singular.", "isotropic.")


def in_authors_names(arm: Manipulator, value: Sum) -> Sum:
    """With each number that was typed in place back in the place of its made-up name."""
    typed = {
        name: exact(parameter.value)
        for name, parameter in arm.parameters.items()
        if parameter.made_up and parameter.value is not None
    }
    return arm.expanded(value, made_up_only=True).subs(typed)


def mark_answers(arm: Manipulator, known: Mapping[str, Right]) -> list[Mark]:
    marks = []
    for path, (key, answer) in arm.answers.items():
        try:
            if key not in known:
                hint = suggestion(key, known, "the keys here are " + ", ".join(known))
                raise Fault(f'there is no result named "{key}" to check', hint)
            marks.append(Mark(path, "\n".join(_judge(arm, answer, known[key], key)) or None))
        except Fault as fault:
            raise Fault(fault.message, fault.hint, ("answers", *path)) from None
    return marks


def _judge(arm: Manipulator, answer: Answer, right: Right, key: str) -> list[str]:
    if isinstance(right, Vector):
        right = right.components if isinstance(answer, list) else right.length
    if isinstance(right, list):
        answers: list[Answer] = answer if isinstance(answer, list) else [answer]
        if len(answers) != len(right):
            return [f"{key} has {len(right)} entries, not {len(answers)}"]
        if key.startswith("mode_shapes["):
            right = _scaled_like(answers, right)
        orders = permutations(right) if key.startswith(_UNORDERED) else [tuple(right)]
        return min((_each(arm, answers, order, key) for order in orders), key=len)
    if isinstance(answer, list) or isinstance(right, bool) != (answer.truth is not None):
        form = "true or false" if isinstance(right, bool) else "one number or formula"
        raise Fault(f"{key} is {form}", "change the form of the answer")
    if isinstance(right, bool):
        return [f"{key} is {str(right).lower()}"] * (answer.truth != right)
    if answer.formula is not None:
        return list(_formula(arm, answer.formula, right, key))
    # In a matrix of formulae, a bare 0 or 1 is a formula too.
    if answer.text in ("0", "1", "-1") and right.formula is not None and right.number is None:
        return list(_formula(arm, Sum.of(int(answer.text)), right, key))
    return list(judge_number(answer, right, key))


def _each(
    arm: Manipulator, answers: list[Answer], rights: tuple[Right, ...], key: str
) -> list[str]:
    return [
        complaint
        for index, pair in enumerate(zip(answers, rights, strict=True), 1)
        for complaint in _judge(arm, *pair, f"{key}[{index}]")
    ]


def _formula(arm: Manipulator, claim: Sum, right: Truth, key: str) -> Iterator[str]:
    if right.refute is not None:
        yield from (f"{key}: {why}" for why in filter(None, [right.refute(claim)]))
    elif right.formula is not None:
        state = right.state or {}
        theirs, ours = (_opened(arm, value.subs(state)) for value in (claim, right.formula))
        if not _equal(arm, theirs, ours, right.up_to_turns):
            yield f"{key} = {to_syntax(in_authors_names(arm, right.formula))}"
            remarks = list(_term_by_term(arm, claim, theirs, ours, right))
            yield from remarks[:MOST_TERMS_SHOWN]
            if more := len(remarks[MOST_TERMS_SHOWN:]):
                yield f"and {more} more"
    elif right.number is None:
        raise Fault(f"{key} has no formula to compare with", "give every symbol a value")
    else:
        try:
            value = evaluate(claim, right.values)
        except (*UNDEFINED, KeyError):
            value = math.nan
        if not math.isclose(value, right.number, rel_tol=1e-6, abs_tol=1e-9):
            yield f"{key} is {right.number:.6g} with the given values, and yours is {value:.6g}"


def _opened(arm: Manipulator, value: Sum) -> Sum:
    return arm.expanded(in_authors_names(arm, value)).opened()


def _equal(arm: Manipulator, first: Sum, second: Sum, up_to_turns: bool = False) -> bool:
    """At random states, and with the parameters varied about their values."""
    compared, names = 0, sorted(first.symbols | second.symbols, key=str)
    for seed in range(4 * SAMPLES):
        chance = random.Random(seed)
        point = {
            name: (arm.typical[name] or 1) * chance.uniform(0.6, 1.6)
            if name in arm.typical
            else chance.uniform(0.3, 3) * chance.choice((1, -1))
            for name in names
        }
        try:
            theirs, ours = (term_values(value, point) for value in (first, second))
        except UNDEFINED:
            continue
        error = sum(theirs) - sum(ours)
        error = math.remainder(error, math.tau) if up_to_turns else error
        if abs(error) > AGREEMENT * max(map(abs, [1e-30, *theirs, *ours])):
            return False
        compared += 1
        if compared == SAMPLES:
            break
    return compared > 0


def _term_by_term(
    arm: Manipulator, claim: Sum, theirs: Sum, ours: Sum, right: Truth
) -> Iterator[str]:
    # Where the file has typed numbers, a number in the answer may carry their units.
    assert right.formula is not None
    used = arm.expanded(right.formula).symbols & arm.parameters.keys()
    literal = any(arm.parameters[name].made_up for name in used)
    for term in () if literal or right.dimension is None else sorted(claim.opened(), key=to_syntax):
        found = _dimension(arm, term)
        if found not in (None, right.dimension) and term.symbols:
            yield f"impossible: {to_syntax(term)} is {found}, not {right.dimension}"
            theirs -= _opened(arm, term.subs(right.state or {}))
    mine, yours = _like_terms(ours), _like_terms(theirs)
    for like in sorted(mine.keys() | yours.keys(), key=to_syntax):
        wanted, given = mine.get(like, ZERO), yours.get(like, ZERO)
        if _equal(arm, wanted, given):
            continue
        if not wanted or not given:
            yield f"{'missing' if wanted else 'extra'}: {to_syntax(wanted + given)}"
        else:
            fault = "wrong sign" if _equal(arm, wanted, -given) else "wrong"
            yield f"{fault}: {to_syntax(given)} should be {to_syntax(wanted)}"


def _like_terms(value: Sum) -> dict[Sum, Sum]:
    """Terms are alike if they differ only in a number, and in their sines and cosines."""
    groups = defaultdict(list)
    for term in value:
        (monomial,) = term.terms
        groups[Sum([(frozenset(f for f in monomial if not is_wave(f[0])), 1)])].append(term)
    return {like: total(terms) for like, terms in groups.items()}


def _dimension(arm: Manipulator, term: Sum) -> Dimension | None:
    """None if any factor's is unknown."""
    found = dim.NUMBER
    for atom, power in next(iter(term.terms)):
        own = _of_atom(arm, atom)
        if own is None:
            return None
        found *= own**power
    return found


def _of_atom(arm: Manipulator, atom: Expr) -> Dimension | None:
    if isinstance(atom, Symbol):
        efforts = dict(zip(arm.efforts, arm.coordinates.values(), strict=True))
        return dim.ENERGY / efforts[atom] if atom in efforts else arm.dimension_of(atom)
    if is_wave(atom) or not atom.free_symbols or isinstance(atom, Sign):
        return dim.NUMBER
    if isinstance(atom, Bracket):
        found = {_dimension(arm, term) for term in inside(atom)}
        return found.pop() if len(found) == 1 else None
    return None
