"""Compares a claimed formula with the right one, term by term."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Sign
from mechsolve.algebra.numeric import UNDEFINED, term_values
from mechsolve.algebra.sums import ZERO, Sum, exact, inside, total
from mechsolve.algebra.syntax import to_syntax
from mechsolve.algebra.trig import is_wave
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.results import Scalar

SAMPLES = 8
AGREEMENT = 1e-10  # of the largest term; typed numbers reach the formulae in double precision


class Remark(NamedTuple):
    kind: str  # impossible, extra, missing, wrong sign, wrong or right
    given: Sum
    wanted: Sum = ZERO
    dimension: Dimension | None = None  # of an impossible term


def in_authors_names(arm: Manipulator, value: Sum) -> Sum:
    """With each number that was typed in place back in the place of its made-up name."""
    typed = {
        name: exact(parameter.value)
        for name, parameter in arm.parameters.items()
        if parameter.made_up and parameter.value is not None
    }
    return arm.expanded(value, made_up_only=True).subs(typed)


def agrees(arm: Manipulator, claim: Sum, right: Scalar) -> bool:
    assert right.formula is not None
    theirs, ours = (_opened(arm, value.subs(right.state or {})) for value in (claim, right.formula))
    return _equal(arm, theirs, ours, right.up_to_turns)


def remarks(arm: Manipulator, claim: Sum, right: Scalar) -> Iterator[Remark]:
    """First the terms whose dimensions cannot be right, and then the rest."""
    assert right.formula is not None
    # Where the file has typed numbers, a number in the answer may carry their units.
    used = arm.expanded(right.formula).symbols & arm.parameters.keys()
    literal = any(arm.parameters[name].made_up for name in used)
    for term in () if right.dimension is None else sorted(claim.opened(), key=to_syntax):
        found = _dimension(arm, term)
        if found not in (None, right.dimension) and term.symbols and not literal:
            yield Remark("impossible", term, dimension=found)
            claim = claim.opened() - term
    yours, mine = (
        _like_terms(_opened(arm, value.subs(right.state or {}))) for value in (claim, right.formula)
    )
    for like in sorted(mine.keys() | yours.keys(), key=to_syntax):
        wanted, given = mine.get(like, ZERO), yours.get(like, ZERO)
        if _equal(arm, wanted, given):
            yield from ([Remark("right", given, wanted)] if given else [])
        elif not wanted or not given:
            yield Remark("missing" if wanted else "extra", given, wanted)
        else:
            yield Remark("wrong sign" if _equal(arm, wanted, -given) else "wrong", given, wanted)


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
