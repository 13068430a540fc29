"""The equilibrium, and the linear equations of small motions about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.algebra.tidy import simplest
from mechsolve.analyses import matrices
from mechsolve.analyses.vibration import free_vibration, frequencies, stability
from mechsolve.analyses.vibration.context import SECTION, Context
from mechsolve.derive.linearization import LinearModel
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.grouping import grouped
from mechsolve.document.mathematics import Font, Math, Name, Term
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase, Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.verify.reading import Point, Reading, meant

MOST_IN_MATRIX = 8  # coordinates
MOST_LISTED = 8  # coordinates of an equilibrium, beyond which its zeros are not listed


@dataclass(frozen=True)
class Tilt:
    """The equilibrium in closed form."""

    factored: Step | None
    ratio: Step
    bounded: bool  # it is a sine or a cosine
    bound: Step | None  # where the ratio has one sign
    square: Step | None


@dataclass(frozen=True)
class LinearizationView(View):
    template = "vibration/linearization"

    count: int
    customary: bool
    exact: bool  # the equations of motion are linear as they stand
    has_formulae: bool
    steady: bool  # something moves in the steady state
    accelerating: bool
    held: list[Step]
    zeroed: Step | None
    averaged: list[Name]
    timed: bool
    rough: bool
    cited: list[Reference]
    statics: list[Step]
    loose: list[Name]
    position: list[Step]
    rest_zero: bool  # the coordinates that are not listed are 0
    lengths: list[Name]
    ratios: list[Step]  # of the dependent coordinates of a loop
    shifts: list[Step]
    coordinates: list[Name]
    equation: Step | None
    linear: Reference
    damped: bool
    forced: bool
    entries: list[Step]  # where the equation is too wide
    numbers: list[Step]
    tables: list[matrices.MatrixTable]
    unprinted: list[Name]  # the matrices that are too large even for a table
    frequencies: frequencies.FrequenciesView
    stability: stability.StabilityView
    free: free_vibration.FreeVibrationView | None
    tilt: Tilt | None


@dataclass(frozen=True)
class LinearizationKey(View):
    template = "vibration/linearization-key"

    section: LinearizationView
    frequencies: list[Step]
    formulae: list[Step]


def view(context: Context, cited: Sequence[Reference | None]) -> LinearizationView:
    page, small, model, free = context.page, context.small, context.model, context.free
    held, linear = context.about.nominal.held, page.label(SECTION, "linear")
    equation = linear_equation(context, model, linear) if model else None
    in_numbers, tables, unprinted = _numbers(context)
    listed = [q for q in context.about.position if q in free or not model or context.about.ratios]
    if not context.numeric:
        listed = free if model else []
    many = len(listed) > MOST_LISTED and not model
    shown = [q for q in listed if context.about.position[q] or not many]
    return LinearizationView(
        count=len(free),
        customary=page.system.units.customary,
        exact=small.exact and not any(map(context.nominal, free)) and not any(held.values()),
        has_formulae=model is not None,
        steady=any(held[name] for name in held if name in page.system.rates)
        or any(held[name] for name in held if name in page.system.accelerations),
        accelerating=any(held[name] for name in held if name in page.system.accelerations),
        held=_held(context),
        zeroed=_zeroed(context),
        averaged=[page.name(q) for q in context.about.nominal.averaged],
        timed=small.timed,
        rough=small.rough,
        cited=[own for own in cited if own] if all(cited) else [],
        statics=_statics(context, model) if model else [],
        loose=[page.name(q) for q in free if model and not any(r.has([q]) for r in model.statics)],
        position=[_position(context, q) for q in shown],
        rest_zero=len(shown) < len(listed),
        lengths=list(context.lengths.values()),
        ratios=_ratios(context) if context.numeric and not model else [],
        shifts=[_shift(context, q) for q in free if model and context.nominal(q)],
        coordinates=[context.departure(q) for q in free],
        equation=equation,
        linear=Reference(linear),
        damped=context.damped,
        forced=any(model.forcing) if model else small.timed or context.about.nominal.departs,
        entries=_entries(context, model) if model and not equation else [],
        numbers=in_numbers,
        tables=tables,
        unprinted=unprinted,
        frequencies=frequencies.view(context),
        stability=stability.view(context),
        free=free_vibration.view(context),
        tilt=_tilt(context),
    )


def key(context: Context, section: LinearizationView) -> LinearizationKey:
    own, tilt = section.frequencies, section.tilt
    formulae = [step for step in (tilt.ratio, tilt.square) if step] if tilt else []
    if not context.numeric and not (tilt and tilt.square):
        formulae += own.roots if own.roots or own.coefficients else own.single
    return LinearizationKey(section, context.frequencies[: frequencies.MOST_LISTED], formulae)


def _held(context: Context) -> list[Step]:
    """Of a coordinate that runs on, only the rate that is constant."""
    page, held, system = context.page, context.about.nominal.held, context.system
    names = [name for name in system.inputs if held[name]]
    for q in system.coordinates:
        names += [name for name in (ddot(q), dot(q), q) if held.get(name)][:1]

    def shown(name: Symbol) -> Math:
        if held[name].symbols or (dimension := system.dimension_of(name)) is None:
            return page.inline(held[name])
        return page.quantity(evaluate(held[name], {}), dimension, trim=True)

    return [context.step(page.name(name).meaning(held[name]), shown(name)) for name in names]


def _zeroed(context: Context) -> Step | None:
    nominal, page = context.about.nominal, context.page
    names = [page.name(name).meaning(path) for name, path in nominal.paths.items() if not path]
    return context.step(*names, ZERO) if names else None


def _statics(context: Context, model: LinearModel) -> list[Step]:
    assert context.small.equations
    page, rows = context.page, context.small.equations.residuals.values()
    return [
        page.equation(page.math(rest), ZERO, model.nominal.steady(row).subs(model.held))
        for rest, row in zip(model.statics, rows, strict=True)
        if rest
    ]


def _position(context: Context, q: Symbol) -> Step:
    page, model, found = context.page, context.model, context.about.position[q]
    name, dimension = page.name(q).meaning(found), page.system.coordinates[q]
    if not model or q not in model.point:
        return context.step(name, ZERO if model and not found else page.quantity(found, dimension))
    members = [name, context.math(model.point[q])]
    if model.point[q].symbols:
        if (formula := model.solved.get(model.point[q].expr)) is not None:
            given = page.system.signs.at(context.values).given
            members.append(context.math.whole(simplest(formula, given)))
        if context.numeric:
            members.append(page.quantity(found, dimension))
    return context.step(*members, scale=1e-4)


def _ratios(context: Context) -> list[Step]:
    page, units = context.page, context.system.units

    def variation(q: Symbol, means: float) -> Name:
        return replace(page.name(q), prefix="delta", means=means)

    moves, steps = np.linspace(1, 2, len(context.free)), []
    for q, ratios in (context.about.ratios or {}).items():
        own = units.coherent(context.system.coordinates[q]).in_si
        terms = [
            _term(numbers.given(abs(ratio), own / unit.in_si), ratio < 0, variation(p, move))
            for p, ratio, unit, move in zip(
                context.free, ratios.tolist(), context.units, moves.tolist(), strict=True
            )
            if abs(ratio) > 1e-9
        ]
        steps.append(context.step(variation(q, float(ratios @ moves)), m.signed(terms), scale=1e-2))
    return steps


def _term(size: Math, negative: bool, name: Name) -> Term:
    product = name if size == m.of(1) and _is_one(size) else m.times(size, name, join=m.Join.SPACE)
    return Term("-" if negative else "+", product)


def _is_one(size: Math) -> bool:
    return isinstance(size, m.Number) and abs(size.value - 1) < 1e-9


def _shift(context: Context, q: Symbol) -> Step:
    rate = evaluate(context.about.nominal.held[dot(q)], context.values)
    place = context.about.position[q] + 0.7 * rate
    whole = Term("+", context.page.name(q).meaning(place + 0.3))
    right = m.signed([whole, *context.math.terms(-context.nominal(q), False)])
    return context.page.step(context.departure(q, means=0.3), right, on=context.at({TIME: 0.7}))


def _forcing(context: Context, model: LinearModel) -> list[Math]:
    assert context.small.equations
    return [context.math(force.subs(context.small.equations.steady)) for force in model.forcing]


def linear_equation(context: Context, model: LinearModel, label: str | None) -> Step | None:
    """It is checked against the matrices of numbers, in a motion that weighs them alike."""
    found, free = context.found, context.free
    shape = np.linspace(1, 2, len(free)) / np.sqrt(found.mass.diagonal())
    rate = float(abs(found.roots).max()) or 1.0
    states = [shape * rate**order * factor for order, factor in enumerate((1, 0.7, 1.3))]
    forces = found.stiffness @ states[0] + found.damping @ states[1] + found.mass @ states[2]

    def residual(point: Point) -> Reading:
        forcing = meant(model.forcing, point)
        value = forces.reshape(-1, 1) if free[1:] else forces.item()
        return Reading(value - forcing.value, abs(forces).max() + forcing.size)

    terms = []
    for order, rows in ((2, model.mass), (1, model.damping), (0, model.stiffness)):
        names = [context.departure(q, order, x) for q, x in zip(free, states[order], strict=True)]
        if not any(map(any, rows)):
            continue
        if free[1:]:
            block = m.matrix(map(context.math.whole, row) for row in rows)
            terms.append(Term("+", block * m.column(names)))
        else:
            size = hold(grouped(rows[0][0], context.math.notation))
            factor = context.math.coefficient(-size if size.negative else size)
            terms.append(_term(m.of(1) if size**2 == ONE else factor, size.negative, names[0]))
    forcing = _forcing(context, model)
    right = m.column(forcing) if free[1:] else forcing[0]
    widest = max(width(right), *(width(term.size) for term in terms))
    if free[1:] and (len(free) > MOST_IN_MATRIX or widest > LINE - 45):
        return None
    page = context.page
    return page.equation(m.signed(terms), right, residual, on=context.in_time, label=label)


def _entries(context: Context, model: LinearModel) -> list[Step]:
    steps = []
    for letter, rows in zip("MCK", (model.mass, model.damping, model.stiffness), strict=True):
        whole = context.matrix(letter)
        for i, j in np.ndindex(len(rows), len(rows)):
            if rows[i][j] and not (j < i and rows[i][j] == rows[j][i]):
                name = replace(whole, sub=subscript(i, j, among=len(rows)), means=whole.means[i, j])
                steps.append(context.step(name, context.math(rows[i][j]), scale=1e-6))
    for i, (force, formula) in enumerate(zip(model.forcing, _forcing(context, model), strict=True)):
        if force:
            name = Name("f", subscript(i), font=Font.SANS, means=force)
            steps.append(context.page.step(name, formula, on=context.in_time))
    return steps


def _numbers(context: Context) -> tuple[list[Step], list[matrices.MatrixTable], list[Name]]:
    if not context.numeric or len(context.free) == 1:
        return [], [], []
    page, found = context.page, context.found
    sizes = np.array([unit.in_si for unit in context.units])
    scales = page.system.units.coherent(dim.ENERGY).in_si / np.outer(sizes, sizes)
    units = [[Unit("", scale) for scale in row] for row in scales.tolist()]
    inertias = np.sqrt(np.outer(found.mass.diagonal(), found.mass.diagonal()))
    steps, tables, unprinted = list[Step](), list[matrices.MatrixTable](), list[Name]()
    for name in map(context.matrix, "MCK"):
        if not name.means.any():
            continue
        # Entries have unlike units, so each is weighed against its own two inertias.
        relative, size = abs(name.means) / inertias, abs(name.means)
        firm = (relative > 10 * found.precision * relative.max()) | (size > 1e-7 * size.max())
        cleaned = np.where(firm, name.means, 0.0)
        cells = [
            [matrices.in_unit(x, unit, digits=matrices.four_figures) for x, unit in pairs]
            for pairs in map(zip, cleaned.tolist(), units)
        ]
        if len(cells) <= MOST_IN_MATRIX and width(m.matrix(cells)) <= matrices.WIDEST:
            steps.append(context.step(name, m.matrix(cells)))
            continue
        heads = [page.name(q) for q in context.free]
        caption = Phrase("vibration.matrix", letter=name)
        table = matrices.table(
            page, cleaned, name.means, heads, heads, caption, scales=scales, on=context.on
        )
        if table:
            tables.append(table)
        else:
            unprinted.append(name)
    return steps, tables, unprinted


def _tilt(context: Context) -> Tilt | None:
    if (tilt := context.small.tilt) is None:
        return None
    page, found = context.page, context.found
    members = [m.Call(tilt.function, page.name(tilt.angle)), page.math.whole(tilt.value)]
    if context.numeric and tilt.value.symbols:
        members.append(numbers.number(evaluate(tilt.value, context.values)))
    bounded = tilt.function != "tan" and bool(tilt.value.symbols)
    bound = square = factored = None
    if bounded and len(tilt.value.opened()) == 1:
        size: Sum = -tilt.value if tilt.value.negative else tilt.value
        bound = page.step(page.inline(size), ONE, on=context.on, relations=["≤"])
    if tilt.square is not None and found.frequencies:
        omega = context.omega(means=found.frequencies[-1])
        square = context.step(omega**2, page.math.whole(tilt.square))
    if len(tilt.factored.atoms) > 1:
        factored = context.step(page.math.whole(tilt.factored), ZERO)
    return Tilt(factored, context.step(*members), bounded, bound, square)
