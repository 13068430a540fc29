"""Marks the author's answers for a truss."""

import math
import random
from collections.abc import Iterator
from functools import cache

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.questions import Answer
from mechsolve.model.structure import STRESS
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.simulate.trusses.sizing import Sized
from mechsolve.verify.answers import Mark, judge_number
from mechsolve.verify.truths import Right, Truth

OTHER_DESIGNS = 4
AGREEMENT = 1e-7


def mark_answers(solved: Solved, sized: Sized | None) -> list[Mark]:
    structure = solved.structure

    @cache
    def truths(design: int) -> dict[str, Right]:
        """Design 0 is the given one. A formula must hold at the others too."""
        if design:
            return _truths(Solved(structure, _nearby(solved, design))) | _of_sizing(solved, sized)
        return _truths(solved) | _of_sizing(solved, sized)

    marks = []
    for path, (_, answer) in structure.answers.items():
        key = ".".join(map(str, path))
        try:
            if key not in truths(0):
                hint = "the keys begin with measures, displacements, forces, stresses or reactions"
                raise Fault(f'there is no result named "{key}"', suggestion(key, truths(0), hint))
            designs = range(1 + OTHER_DESIGNS * _has_formula(answer))
            found = (list(_judge(solved, answer, truths(n)[key], key, not n)) for n in designs)
            marks.append(Mark(path, "\n".join(next(filter(None, found), [])) or None))
        except Fault as fault:
            raise Fault(fault.message, fault.hint, ("answers", *path)) from None
    return marks


def _has_formula(answer: Answer) -> bool:
    if isinstance(answer, list):
        return any(map(_has_formula, answer))
    return answer.formula is not None and bool(answer.formula.symbols)


def _nearby(solved: Solved, seed: int) -> dict[Symbol, float]:
    """Every parameter that the author named, changed by a few per cent."""
    structure, values = solved.structure, dict(solved.values)
    scales = dict(zip(structure.design, solved.scales.tolist(), strict=True))
    for name, parameter in structure.parameters.items():
        if parameter.definition is None and not parameter.made_up:
            share = random.Random(f"{seed} {name}").uniform(-0.05, 0.05)
            values[name] += share * (values[name] or scales.get(name, 0))
    return {name: evaluate(structure.expanded(Sum.of(name)), values) for name in values}


def _truths(solved: Solved) -> dict[str, Right]:
    structure, shape = solved.structure, solved.layout.held.shape

    def truth(number: float, dimension: Dimension | None) -> Truth:
        return Truth(dimension, float(number), values=solved.values)

    def per(dimension: Dimension | None, name: Symbol) -> Dimension | None:
        own = structure.dimension_of(name)
        return dimension / own if dimension and own else None

    def by_design(row: np.ndarray, dimension: Dimension | None) -> list[Right]:
        return [truth(x, per(dimension, b)) for x, b in zip(row, structure.design, strict=True)]

    found: dict[str, Right] = {}
    for name, own in solved.sensitivities.items():
        key, dimension = f"measures.{name}", structure.measure_dimension(own.measure.kind)
        found[key] = found[f"{key}.value"] = truth(own.value, dimension)
        found[f"{key}.gradient"] = slopes = by_design(own.gradient, dimension)
        found[f"{key}.hessian"] = [
            by_design(row, per(dimension, b))
            for row, b in zip(own.hessian, structure.design, strict=True)
        ]
        found |= {f"{key}.gradient.{b}": s for b, s in zip(structure.design, slopes, strict=True)}
    for key, kind, dimension in (("forces", "force", dim.FORCE), ("stresses", "stress", STRESS)):
        values = zip(structure.members, solved.response(kind), strict=True)
        found |= {f"{key}.{name}": truth(value, dimension) for name, value in values}
    for key, vectors, dimension in (
        ("displacements", solved.response("displacement").reshape(shape), dim.LENGTH),
        ("reactions", solved.reactions, dim.FORCE),
    ):
        for node, vector in zip(structure.nodes, vectors, strict=True):
            found[f"{key}.{node}"] = [truth(part, dimension) for part in vector]
    return found


def _of_sizing(solved: Solved, sized: Sized | None) -> dict[str, Right]:
    structure = solved.structure
    if sized is None or structure.sizing is None:
        return {}
    dimension = structure.measure_dimension(structure.sizing.objective.kind)
    found: dict[str, Right] = {"sizing.objective": Truth(dimension, sized.objective)}
    return found | {
        f"sizing.design.{name}": Truth(structure.dimension_of(name), value)
        for name, value in sized.design.items()
    }


def _judge(solved: Solved, answer: Answer, right: Right, key: str, given: bool) -> Iterator[str]:
    if isinstance(right, list):
        answers = answer if isinstance(answer, list) else [answer]
        if len(answers) != len(right):
            yield f"{key} has {len(right)} entries, not {len(answers)}"
            return
        for index, pair in enumerate(zip(answers, right, strict=True), 1):
            yield from _judge(solved, *pair, f"{key}[{index}]", given)
        return
    if isinstance(answer, list) or answer.truth is not None:
        raise Fault(f"{key} is one number or formula", "change the form of the answer")
    assert isinstance(right, Truth) and right.number is not None
    if answer.formula is None and given:
        if not solved.structure.has_numbers and any(v for v, _ in answer.readings.values()):
            raise Fault(f"{key} has no numerical value here", "give every symbol a value")
        yield from judge_number(answer, right, key)
    elif answer.formula is not None and (given or (right.values and answer.formula.symbols)):
        values = right.values or solved.values
        try:
            value = evaluate(answer.formula, values)
        except (*UNDEFINED, KeyError):
            value = math.nan
        if not math.isclose(value, right.number, rel_tol=AGREEMENT):
            state = ", ".join(f"{s} = {values[s]:.6g}" for s in sorted(values, key=str))
            where = "the given values" if given and solved.structure.has_numbers else state
            yield f"at {where}, {key} is {right.number:.6g} and yours is {value:.6g} (SI units)"
