"""Checks the author's own answers."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, product
from typing import Any, NamedTuple

import mpmath

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import simplest
from mechsolve.algebra.zero import DIGITS, SAMPLES
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.questions import Answer, Claim
from mechsolve.verify.sampling import SamplePoint, sample_points
from mechsolve.verify.solution import Solution
from mechsolve.verify.truths import Right, Truth, Vector, truths

# Numbers that were typed with units reach the formulae rounded to double precision.
AGREEMENT = 1e-11


class Mark(NamedTuple):
    path: KeyPath
    complaint: str | None  # None if the answer is right


def mark_answers(solution: Solution, known: dict[str, Right] | None = None) -> list[Mark]:
    if known is None:
        known = truths(solution) if solution.mechanism.answers else {}
    marks = []
    for path, (key, answer) in solution.mechanism.answers.items():
        if key != "conserved" and key not in known:
            hint = suggestion(key, known, "the keys here are " + ", ".join([*known, "conserved"]))
            raise Fault(f'there is no result named "{key}" to check', hint, ("answers", *path))
        try:
            found = (
                _conserved(solution, answer)
                if key == "conserved"
                else judge(partial(_one, solution), answer, known[key], key)
            )
            marks.append(Mark(path, "\n".join(found) or None))
        except Fault as fault:
            raise Fault(fault.message, fault.hint, ("answers", *path)) from None
    return marks


def judge(
    one: Callable[[Claim, Truth, str], Iterator[str]], answer: Answer, right: Right, key: str
) -> Iterator[str]:
    """What is wrong with an answer of any shape. `one` judges a single number or formula."""
    if isinstance(right, Vector):
        right = right.components if isinstance(answer, list) else right.length
    if isinstance(right, list):
        answers: list[Answer] = answer if isinstance(answer, list) else [answer]
        if len(answers) != len(right):
            yield f"{key} has {len(right)} entries, not {len(answers)}"
            return
        if key.startswith("mode_shapes["):
            right = _scaled_like(answers, right)
        for index, pair in enumerate(zip(answers, right, strict=True), 1):
            yield from judge(one, *pair, f"{key}[{index}]")
    elif isinstance(answer, list) or isinstance(right, bool) != (answer.truth is not None):
        form = "true or false" if isinstance(right, bool) else "one number or formula"
        raise Fault(f"{key} is {form}", "change the form of the answer")
    elif isinstance(right, bool):
        if answer.truth != right:
            yield f"{key} is {str(right).lower()}"
    else:
        yield from one(answer, right, key)


def _one(solution: Solution, answer: Claim, right: Truth, key: str) -> Iterator[str]:
    if answer.formula is None:
        return judge_number(answer, right, key)
    return _formula(solution, answer.formula, right, key)


def _scaled_like(answers: list[Answer], shape: list[Right]) -> list[Right]:
    """A mode shape has no size of its own, so it takes that of the author's first entry."""
    parts = [part for part in shape if isinstance(part, Truth) and part.number is not None]
    pairs = [
        (abs(given.readings[None][0]) != 1, index, given.readings[None][0] / part.number)
        for index, (given, part) in enumerate(zip(answers, parts, strict=False))
        if isinstance(given, Claim) and None in given.readings and part.number
    ]
    factor = min(pairs)[2] if pairs else 1
    scaled = [Truth(None, (part.number or 0) * (factor or 1), values=part.values) for part in parts]
    return [*scaled] if parts else shape


def judge_number(claim: Claim, right: Truth, key: str) -> Iterator[str]:
    number = right.number
    if number is None and right.formula is not None and not right.formula.symbols:
        number = evaluate(right.formula, {})
    if number is None:
        raise Fault(f"{key} has no numerical value here", "give every symbol a value, or a formula")
    unit = right.dimension.in_base_units() if right.dimension else ""
    truth = f"{key} is {number:.6g} {unit}".strip()
    fitting = [
        r for d, r in claim.readings.items() if None in (d, right.dimension) or d == right.dimension
    ]
    if not fitting:
        yield f'{truth}, so it cannot be "{claim.text}": the dimensions differ'
        return
    value, precision = fitting[0]
    if right.is_frequency and "Hz" in claim.text:
        value, precision = value * math.tau, precision * math.tau
    error = math.remainder(value - number, math.tau) if right.up_to_turns else value - number
    # A bare 0 claims more than "less than a half".
    if abs(error) > (precision if value or "." in claim.text else 1e-9) * (1 + 1e-9):
        yield f"{truth}, not {claim.text}"


def _formula(solution: Solution, claim: Sum, right: Truth, key: str) -> Iterator[str]:
    if right.refute is not None:
        if difference := right.refute(claim):
            yield f"{key}: {difference}"
        return
    if right.formula is not None:
        if difference := _differing(solution.derivation, claim, right):
            shown = _written_out(solution.derivation, right)
            yield f"{key} = {shown}\n{difference}" if shown else f"{key}: {difference}"
        return
    yield from judge_value(claim, right, key)


def judge_value(claim: Sum, right: Truth, key: str) -> Iterator[str]:
    """A formula, where the result is known only as a number."""
    if right.number is None:
        raise Fault(f"{key} has no formula to compare with", "give every symbol a value")
    try:
        value = evaluate(claim, right.values)
    except (*UNDEFINED, KeyError):
        value = math.nan
    if not math.isclose(value, right.number, rel_tol=1e-6, abs_tol=1e-9):
        yield f"{key} is {right.number:.6g} with the given values, and yours is {value:.6g}"


def _conserved(solution: Solution, answer: Answer) -> Iterator[str]:
    for claim in answer if isinstance(answer, list) else [answer]:
        if isinstance(claim, list) or claim.formula is None:
            raise Fault(
                "a conserved quantity is a formula", "write it in the coordinates and rates"
            )
        mechanism = solution.mechanism
        inputs = {name: given.definition for name, given in mechanism.inputs.items()}
        change = rate(claim.formula.subs(inputs), mechanism.coordinates)
        if not claim.formula.has(mechanism.variables):
            yield f"{claim.text} holds no coordinate or rate"
        elif difference := _differing(solution.derivation, change, Truth(None, formula=ZERO)):
            yield f"the rate of {claim.text} is not 0\n{difference}"


def _differing(derivation: Derivation, claim: Sum, right: Truth) -> str | None:
    """A state at which the two differ. The given parameters are tried first, then others."""
    assert right.formula is not None
    mechanism = derivation.mechanism
    definitions = derivation.definitions | dict(right.state or {})
    positive = derivation.newton_euler.movement.assumed_positive
    points = chain(
        *(
            islice(sample_points(mechanism, definitions, positive, given), SAMPLES)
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
    rubs = derivation.rubs
    unknowns = [*derivation.accelerations, *(rub.force for rub in rubs)]
    rows = [row.equation.residual for row in derivation.rows.values()]
    for signs in product((1, -1), repeat=len(rubs)) if unknowns else ():
        laws = [
            rub.coefficient
            * rub.normal
            * sign
            * int(mpmath.sign(evaluate(rub.speed, point, mpmath)))
            - rub.force
            for rub, sign in zip(rubs, signs, strict=True)
        ]
        matrix = [[evaluate(r.diff(u), point, mpmath) for u in unknowns] for r in rows + laws]
        rest = [-evaluate(r.at_zero(unknowns), point, mpmath) for r in rows + laws]
        point.update(zip(unknowns, mpmath.lu_solve(matrix, rest), strict=True))
        if all(
            evaluate(r.normal, point, mpmath) * s >= 0 for r, s in zip(rubs, signs, strict=True)
        ):
            return
    if unknowns:
        raise ValueError("the friction has no solution at this state")


def _written_out(derivation: Derivation, right: Truth) -> str | None:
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
        else simplest(value, derivation.mechanism.typical)
    )
