"""A problem in symbols: each block is solved for formulae, where a student could solve it."""

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.signs import has_value, tidy_root
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.algebra.tidy import simplest, size
from mechsolve.analyses.short.asked import Part
from mechsolve.analyses.short.numerically import Numerical
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.plan import Block
from mechsolve.analyses.short.results import Boxes, Result, arrow
from mechsolve.analyses.short.sheet import signed_letter
from mechsolve.analyses.short.solution import ShortSolution, Way
from mechsolve.analyses.statement import assumptions
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.words import Phrase

LONGEST = 45  # a longer formula is left as its letter
MOST_UNKNOWNS = 6
_SQUARE = symbol("_square")


def solved(pen: Pen, block: Block, way: Way) -> dict[Symbol, Sum]:
    """If the block is linear in its letters, or in the square of its one letter."""
    if any(isinstance(law.group, Numerical) for law in block.laws):
        return _integrated(pen, block, way)
    residuals = [law.residual.subs(pen.formulae) for law in block.laws]
    if len(residuals) > MOST_UNKNOWNS or sum(map(size, residuals)) > 4 * LONGEST:
        return {}
    found, _ = solve_in_turn([own.opened(block.gives) for own in residuals], block.gives)
    if not found and len(block.gives) == 1:
        found = _by_its_square(pen, residuals[0], block.gives[0])
    values, formulae = pen.values, {}
    for name, formula in found.items():
        is_definition = block.laws[0].left.lone_symbol == name and formula == block.laws[0].right
        if size(formula) <= 3 * LONGEST and not is_definition:
            formula = simplest(formula, {})
        if formula.symbols <= pen.known and size(formula) <= LONGEST and has_value(formula, values):
            formulae[name] = formula
    return formulae


def _integrated(pen: Pen, block: Block, way: Way) -> dict[Symbol, Sum]:
    """Made-up values give no numbers, but the solver may have a closed form."""
    found = {}
    for letter in block.gives:
        own = pen.sheet.variables[letter]
        if own.original is None or own.position is not way.position:
            continue
        if (formula := _checked(pen, way, Sum.of(own.original))) is not None:
            found[letter] = formula
    return found


def _checked(pen: Pen, way: Way, formula: Sum | None) -> Sum | None:
    """The solver's formula for it at the question's moment, if that is in given values alone."""
    working = way.answer.working
    if not working or formula is None:
        return None
    there = working.moment.formula(formula, working.short)
    if (plain := pen.page.system.expanded(there, made_up_only=True)) != there:
        there = simplest(plain, {})  # without a composite's m, x_G and I_G
    unknowns = pen.page.mechanism.unknowns.items()
    there = there.subs({s: own.finding.formula for s, own in unknowns if own.finding.formula})
    if unknowns:
        there = simplest(there, {})
    return there if there.symbols <= pen.page.system.parameters.keys() else None


def _by_its_square(pen: Pen, residual: Sum, letter: Symbol) -> dict[Symbol, Sum]:
    in_square = residual.opened([letter]).rewrite(
        lambda atom, power: Sum.of(_SQUARE) if (atom, power) == (letter, 2) else None
    )
    if letter in in_square.symbols or not (found := solve_in_turn([in_square], [_SQUARE])[0]):
        return {}
    length = tidy_root(simplest(found[_SQUARE], {}), pen.page.system.signs)
    agrees = has_value(length, pen.values) and pen.sheet.value(length * letter) >= 0
    return {letter: length if agrees else -length}


def result(pen: Pen, letter: Symbol) -> Result | None:
    if letter not in pen.formulae:
        return None
    return Result(pen.step(pen.name(letter), pen.math.whole(pen.formulae[letter])))


def box(boxes: Boxes, part: Part) -> Result:
    """The answer's checked formula, where that is in the file's own names; or else the block's."""
    pen = boxes.pen
    formula = part.shown.subs(pen.formulae)
    if (checked := _checked(pen, boxes.way, part.formula)) is not None:
        pen.step(formula, checked, scale=boxes.scale)
        formula = checked
    if (letter := signed_letter(part.shown)) is not None and formula != part.shown:
        pen.formulae[letter] = -formula if part.shown.negative else formula
    pen.alone(pen.math.whole(formula), boxes.checked(part), boxes.scale)
    step = pen.step(boxes.name(part), pen.math.whole(formula), scale=boxes.scale)
    if formula == part.shown and signed_letter(formula) is not None:
        step = step.member(0)  # it has no closed form
    return Result(step, True, arrow(part.positive, is_exact=False) if formula else None)


def assumed(solution: ShortSolution, way: Way) -> list[Phrase]:
    """What its formulae take for granted, and no earlier question has said."""
    page, working = solution.sheet.page, way.answer.working
    if not (working and isinstance(page, TreePage)):
        return []
    earlier = (own.answer.working for own in solution.ways[: solution.ways.index(way)])
    stated = [said for own in earlier if own for said in own.assumptions]
    return assumptions.assumed(page, working.assumptions, stated)
