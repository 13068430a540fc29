"""Compares the author's formulae with a tree's, in random states and with other parameters."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product
from typing import Any

import mpmath

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import simplest
from mechsolve.algebra.zero import DIGITS, SAMPLES
from mechsolve.derive.derivation import Derivation
from mechsolve.verify.results import Each, Scalar
from mechsolve.verify.sampling import SamplePoint, assumed_points, sample_points

# Numbers that were typed with units reach the formulae rounded to double precision.
AGREEMENT = 1e-11


def compare(derivation: Derivation, claim: Sum, right: Scalar, key: str) -> Iterator[str]:
    if right.signed and not _differing(derivation, claim, replace(right, formula=right.signed)):
        return
    if difference := _differing(derivation, claim, right):
        shown = _written_out(derivation, right)
        yield f"{key} = {shown}\n{difference}" if shown else f"{key}: {difference}"


def conserved(derivation: Derivation) -> Each:
    return Each(Scalar(None, refute=partial(_changing, derivation)))


def _changing(derivation: Derivation, claim: Sum) -> str | None:
    mechanism = derivation.mechanism
    if not claim.has(mechanism.variables):
        return f"{derivation.text(claim)} holds no coordinate or rate"
    inputs = {name: given.definition for name, given in mechanism.inputs.items()}
    change = rate(claim.subs(inputs), mechanism.coordinates)
    difference = _differing(derivation, change, Scalar(None, formula=ZERO))
    return difference and f"the rate of {derivation.text(claim)} is not 0\n{difference}"


def _differing(derivation: Derivation, claim: Sum, right: Scalar) -> str | None:
    """A state at which the two differ. The given parameters are tried first, then others."""
    assert right.formula is not None
    mechanism = derivation.mechanism
    definitions = derivation.definitions | dict(right.state or {})
    positive = [*derivation.newton_euler.movement.assumed_positive]
    positive += [condition.excess for condition in right.assumed]
    sampler, count = sample_points, SAMPLES
    if not mechanism.has_numbers and right.state is not None:
        sampler, count = assumed_points, 4 * SAMPLES
    points = chain(
        *(
            islice(sampler(mechanism, definitions, positive, given), count)
            for given in (True, False)
        )
    )
    compared = 0
    with mpmath.workdps(DIGITS):
        for point in points:
            try:
                if right.state is None:
                    _accelerate(derivation, point)
                theirs, ours = (term_values(v, point, mpmath) for v in (claim, right.formula))
            except (*UNDEFINED, TypeError):
                continue
            compared += 1
            if abs(sum(theirs) - sum(ours)) > AGREEMENT * max(map(abs, [1e-20, *theirs, *ours])):
                chosen = [s for s in sorted(point, key=str) if _is_chosen(derivation, point, s)]
                state = ", ".join(f"{s} = {mpmath.nstr(point[s], 6)}" for s in chosen)
                values = (mpmath.nstr(mpmath.mpf(0) + sum(terms), 6) for terms in (ours, theirs))
                return "at {} it is {}, and yours is {} (SI units)".format(
                    state or "the given values", *values
                )
    return None if compared else "yours has no value in any state that was tried"


def _is_chosen(derivation: Derivation, point: SamplePoint, name: Any) -> bool:
    mechanism = derivation.mechanism
    if parameter := mechanism.parameters.get(name):
        given = point.as_given and parameter.value is not None
        return not (given or parameter.made_up or parameter.definition is not None)
    return name in mechanism.variables - mechanism.accelerations and name not in point.definitions


def _accelerate(derivation: Derivation, point: SamplePoint) -> None:
    """Add the accelerations and the sliding friction that go with the point's state."""
    contacts = derivation.friction_contacts
    unknowns = [*derivation.accelerations, *(contact.force for contact in contacts)]
    rows = [row.equation.residual for row in derivation.rows.values()]
    for signs in product((1, -1), repeat=len(contacts)) if unknowns else ():
        laws = [
            contact.mu_kinetic
            * contact.normal
            * sign
            * int(mpmath.sign(evaluate(contact.speed, point, mpmath)))
            - contact.force
            for contact, sign in zip(contacts, signs, strict=True)
        ]
        matrix = [[evaluate(r.diff(u), point, mpmath) for u in unknowns] for r in rows + laws]
        rest = [-evaluate(r.at_zero(unknowns), point, mpmath) for r in rows + laws]
        point.update(zip(unknowns, mpmath.lu_solve(matrix, rest), strict=True))
        if all(
            evaluate(r.normal, point, mpmath) * s >= 0 for r, s in zip(contacts, signs, strict=True)
        ):
            return
    if unknowns:
        raise ValueError("the friction has no solution at this state")


def _written_out(derivation: Derivation, right: Scalar) -> str | None:
    """The right formula in the author's names, if the accelerations in it have formulae."""
    assert right.formula is not None
    value = right.formula
    if right.state is None:
        solved = derivation.solved_accelerations
        value = derivation.newton_euler.closed(value)
        if solved is None and value.has(derivation.accelerations):
            rows = (row.equation for row in derivation.rows.values())
            equations = [f"{derivation.text(e.lhs)} = {derivation.text(e.rhs)}" for e in rows]
            return f"{derivation.text(value)}, where\n  " + "\n  ".join(equations)
        value = value.subs(solved or {})
    return derivation.text(
        value
        if right.formula.lone_symbol is not None
        else simplest(value, derivation.mechanism.values)
    )
