"""The equations of motion with a mass matrix, decoupled, and in state space."""

from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.linear import cofactor, determinant
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum, hold, symbol
from mechsolve.analyses.trees.by_lagrange import ByLagrange
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.decoupling import Block
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Accent, Font, Math, Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase, Reference

SECTION = "equations"
MOST_ROWS = 8  # of a matrix that is printed whole
WIDEST_BLOCK = LINE - 40
LONGEST_SOLUTION = 2.6 * LINE  # a longer decoupled equation is written with named entries
LONGEST_REPEATED = LINE - 100  # state space refers to a longer one


@dataclass(frozen=True)
class MatrixForm:
    whole: Step | None  # if it fits the page
    law: Reference  # its number, or else that of M q'' = b
    entries: list[Step]  # of M, if the whole does not fit
    loads: list[Step]  # the entries of b, where they are needed


@dataclass(frozen=True)
class Decoupled:
    """The accelerations that the mass matrix couples."""

    accelerations: list[Name]
    determinant: Step | None
    equations: list[Step]  # none, where there are too many for Cramer's rule
    named: bool  # whether it needs the entries of M and b by name


@dataclass(frozen=True)
class StateSpace:
    letter: Name
    definitions: list[Step]
    pairs: list[list[Step]]  # for each coordinate; none, if its acceleration has no formula
    sources: list[Reference]  # of the accelerations, where those are not printed again


@dataclass(frozen=True)
class Forms(View):
    template = "blocks/equation-forms"

    coordinates: list[Name]
    matrix: MatrixForm | None
    blocks: list[Decoupled]
    state: StateSpace


def view(page: TreePage, lagrange: ByLagrange) -> Forms:
    coordinates = page.mechanism.independent
    blocks = [_decoupled(page, lagrange, block) for block in page.derivation.blocks]
    named = any(block.named for block in blocks)
    return Forms(
        coordinates=list(map(page.name, coordinates)),
        matrix=_matrix_form(page, lagrange, named) if coordinates[1:] else None,
        blocks=blocks,
        state=_state_space(page, lagrange),
    )


def _entry(lagrange: ByLagrange, i: int, j: int) -> Name:
    """M is symmetric, so only its upper triangle has names."""
    row, column = sorted((i, j))
    marks = subscript(row, column, among=len(lagrange.mass))
    return Name("M", marks, font=Font.SANS, means=lagrange.mass[row][column])


def _load(lagrange: ByLagrange, i: int) -> Name:
    return Name("b", subscript(i), font=Font.SANS, means=lagrange.load[i])


def _matrix_form(page: TreePage, lagrange: ByLagrange, named: bool) -> MatrixForm:
    derivation, whole = page.derivation, _grouped_by_origin(page, lagrange)
    entries, loads = [], []
    if whole is None:
        entries = [
            page.step(_entry(lagrange, i, j), page.math(entry))
            for i, row in enumerate(derivation.mass)
            for j, entry in enumerate(row)
            if j >= i and entry
        ]
    if whole is None or named:
        loads = [page.step(_load(lagrange, i), page.math(b)) for i, b in enumerate(derivation.load)]
    return MatrixForm(whole, Reference(page.label(SECTION, "matrix")), entries, loads)


def _grouped_by_origin(page: TreePage, lagrange: ByLagrange) -> Step | None:
    derivation, rows = page.derivation, page.derivation.rows.values()

    def column(values: list[Sum], note: Phrase) -> Math:
        entries = m.column(map(page.math, values))
        return m.Noted(entries, note) if any(values) else entries

    mass = m.matrix(map(page.math, row) for row in derivation.mass)
    accelerations = m.column(map(page.name, derivation.accelerations))
    left = [m.Noted(mass, Phrase("balances.mass_matrix")) * accelerations]
    left += [column(values, note) for values, note in _columns(page) if any(values)]
    right = column([row.applied for row in rows], Phrase("balances.applied"))
    fits = width(left[0]) < LINE and max(map(width, [mass, *left[1:], right])) <= WIDEST_BLOCK
    if not fits or len(rows) > MOST_ROWS:
        return None
    label = page.label(SECTION, "matrix")
    return page.equation(m.add(*left), right, lagrange.residuals, label=label)


def _columns(page: TreePage) -> list[tuple[list[Sum], Phrase]]:
    """The inertial, the damping and the restoring terms."""
    derivation, mechanism = page.derivation, page.mechanism
    rows, rates = derivation.rows.values(), mechanism.rates
    inertial = [row.inertia.at_zero(derivation.accelerations) for row in rows]
    damping = [row.internal.part_with(rates) for row in rows]
    restoring = [row.internal - part for row, part in zip(rows, damping, strict=True)]
    squares = all(
        any(power == 2 and atom in rates for atom, power in monomial)
        for entry in inertial
        for monomial in entry.terms
    )
    masses = {name for body in mechanism.bodies.values() for name in body.shape.mass.symbols}
    weighs = [
        term.has(mechanism.gravity.symbols) or not masses.isdisjoint(term.atoms)
        for entry in restoring
        for term in entry
    ]
    return [
        (inertial, Phrase("balances.inertial", centripetal=squares)),
        (damping, Phrase("balances.damping")),
        (restoring, Phrase("balances.restoring", springs=not all(weighs), gravity=any(weighs))),
    ]


def _decoupled(page: TreePage, lagrange: ByLagrange, block: Block) -> Decoupled:
    accelerations = [page.derivation.accelerations[i] for i in block.members]
    names = list(map(page.name, accelerations))
    if block.determinant is None:
        return Decoupled(names, None, [], named=True)
    delta, coupled = Name("Delta", means=lagrange.determinant(block.members)), len(names) > 1
    value = page.math.whole(hold(block.determinant))
    formulae = [page.math.ratio(*ratio) for ratio in block.accelerations]
    named = coupled and max(map(width, formulae)) > LONGEST_SOLUTION
    if named:
        value, formulae = _by_named_entries(page, lagrange, block, delta)
    equations = [
        page.step(
            name.meaning(lagrange.acceleration(i, block.members)),
            formula,
            label=page.label(SECTION, acceleration),
        )
        for i, acceleration, name, formula in zip(
            block.members, accelerations, names, formulae, strict=True
        )
    ]
    return Decoupled(names, page.step(delta, value) if coupled else None, equations, named)


def _by_named_entries(
    page: TreePage, lagrange: ByLagrange, block: Block, delta: Name
) -> tuple[Math, list[Math]]:
    """The determinant, and each acceleration by Cramer's rule."""
    members, mass = block.members, page.derivation.mass
    stand_ins = {(i, j): symbol(f"_M{min(i, j)}_{max(i, j)}") for i in members for j in members}
    names = {name: _entry(lagrange, *place) for place, name in stand_ins.items()}
    printer = Printer(page.notation.renamed(names))
    matrix = [[Sum.of(stand_ins[i, j] if mass[i][j] else 0) for j in members] for i in members]

    def term(factor: Sum, i: int) -> m.Term:
        size = printer.factor(-factor if factor.negative else factor)
        return m.Term("-" if factor.negative else "+", size * _load(lagrange, i))

    def acceleration(column: int) -> Math:
        factors = (cofactor(matrix, row, column) for row in range(len(members)))
        terms = (term(own, i) for own, i in zip(factors, members, strict=True) if own)
        return (1 / delta) * m.Fence(m.signed(terms))

    return printer.as_it_is(determinant(matrix)), list(map(acceleration, range(len(members))))


def _state_space(page: TreePage, lagrange: ByLagrange) -> StateSpace:
    derivation, coordinates = page.derivation, page.mechanism.independent
    letter = _state_letter(page)
    names = {
        state: replace(letter, sub=str(number), means=Sum.of(state))
        for number, state in enumerate([*coordinates, *map(dot, coordinates)], 1)
    }
    definitions = [page.step(name, page.name(state)) for state, name in names.items()]
    if len(derivation.decoupled) < len(coordinates):
        return StateSpace(letter, definitions, [], [])
    printer = Printer(page.notation.renamed(names))
    formulae = {q: printer.ratio(*ratio) for q, ratio in derivation.decoupled.items()}
    short = max(map(width, formulae.values())) <= LONGEST_REPEATED

    def pair(index: int, q: Symbol) -> list[Step]:
        speed = replace(names[q], accent=Accent.DOT, means=Sum.of(dot(q)))
        gain = replace(names[dot(q)], accent=Accent.DOT, means=Sum.of(ddot(q)))
        if not short:
            return [page.step(speed, names[dot(q)]), page.step(gain, page.name(ddot(q)))]
        solved = lagrange.acceleration(index, range(len(coordinates)))
        return [page.step(speed, names[dot(q)]), page.step(gain.meaning(solved), formulae[q])]

    sources = [] if short else [Reference(page.label(SECTION, ddot(q))) for q in coordinates]
    return StateSpace(letter, definitions, [pair(*own) for own in enumerate(coordinates)], sources)


def _state_letter(page: TreePage) -> Name:
    symbols = (*page.mechanism.parameters, *page.mechanism.variables)
    taken = {Name.of(name.name).letter for name in symbols}
    return Name(next((letter for letter in "zuwsy" if letter not in taken), "xi"))
