"""How a tree's moment is reached: friction, the energy balance, the laws in time, the position."""

import math
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.signs import has_value, roots
from mechsolve.algebra.sums import Sum, is_root, symbol
from mechsolve.algebra.tidy import simplest
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.questions.by_hand import Working
from mechsolve.analyses.questions.context import Cited, Context
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.verify.steps import Domain


@dataclass(frozen=True)
class Contact:
    body: Noun
    is_round: bool
    slips: bool
    # If it starts at rest: the friction that sticking takes, and the most that there is.
    needed: Step | None = None
    limit: Step | None = None


@dataclass(frozen=True)
class Energy:
    kinetic: Name
    potential: Name
    works: bool  # whether forces with no potential do
    marks: list[Step]  # the initial values
    momenta: list[Step]
    rates: list[Step]  # that the momenta give
    balance: Step
    speed: Cited


@dataclass(frozen=True)
class Uniform:
    steady: bool
    marks: list[Step]
    accelerations: Cited
    laws: Cited  # with no references, if all motion is prescribed
    time: Step | None


def trials(context: Context, working: Working) -> list[Contact]:
    """Before the first answer: whether each contact that starts at rest can stay so."""
    page, found = context.page, []
    for contact, needed, limit, values in () if context.earlier else working.trials:
        on, scale = Domain.at(values, tolerance=context.tolerance), needed + limit
        normal = page.name(contact.normal_name)
        pressing = m.Absolute(normal) if values[contact.normal_name] < 0 else normal
        friction, most = m.Absolute(page.name(contact.force)), page.inline.factor(contact.mu_static)
        steps = (
            page.step(left, page.quantity(x, dim.FORCE), on=on, scale=scale)
            for left, x in (
                (friction, needed if needed > 1e-12 * scale else 0),
                (most * pressing, limit),
            )
        )
        slips = bool(needed > limit)
        page.step(friction, most * pressing, relations="≥" if slips else "≤", on=on, scale=scale)
        found.append(
            Contact(page.noun(contact.body), _is_round(context, contact.body), slips, *steps)
        )
    return found


def friction(context: Context, working: Working, tried: list[Contact]) -> list[Contact]:
    """How each contact behaves at the moment, unless that has just been said."""
    last, modes = context.earlier[-1].working if context.earlier else None, working.moment.modes
    if not context.has_numbers or (last and last.moment.modes == modes):
        return []
    found = [
        Contact(context.page.noun(contact.body), _is_round(context, contact.body), bool(mode))
        for contact, mode in zip(context.tree.derivation.friction_contacts, modes, strict=True)
    ]
    said = [(trial.body, trial.slips) for trial in tried]
    return [own for own in found if (own.body, own.slips) not in said]


def _is_round(context: Context, body: str) -> bool:
    return context.mechanism.bodies[body].joint.kind == "skidding"


def _marks(context: Context) -> list[Step]:
    return [context.stated(mark, trim=True) for mark in context.marks]


def energy(context: Context, working: Working) -> Energy | None:
    """Each line must hold at states of the simulated motion, which knows nothing of them."""
    page, route, given = context.tree, working.energy, working.moment.signs.given
    if route is None:
        return None
    finished, on = page.derivation.finished, context.on_the_way
    stored = finished(route.kinetic) + page.derivation.lagrange.potential
    rate = dot(route.coordinate)
    square = page.math(Sum.of(rate) ** 2), simplest(route.speed_squared, given)
    return Energy(
        kinetic=page.energy_name("T"),
        potential=page.energy_name("U"),
        works=bool(route.work),
        marks=_marks(context),
        momenta=[
            page.step(own.lhs, own.rhs, on=on, scale=max(map(context.found.peak, own.lhs)))
            for own in route.momenta
        ],
        rates=[
            page.step(page.name(name), simplest(own, given), on=on, scale=context.scale(name))
            for name, own in route.rates.items()
        ],
        balance=page.step(stored, finished(route.start + route.work), on=on),
        speed=context.once([page.step(*square, on=on, scale=context.scale(rate) ** 2)]),
    )


def uniform(context: Context, working: Working) -> Uniform | None:
    page, route, when = context.page, working.uniform, context.question.when
    if route is None or when is None:
        return None
    laws = [
        page.step(page.name(name), law, on=context.on_the_way, scale=context.scale(name))
        for name, law in route.laws.items()
    ]
    time = None
    if when.variable != TIME and context.found.parts != (Sum.of(TIME),):
        time = context.worked(TIME, route.time, context.seconds(), 0.0)
    constants = context.once(accelerations(context, working, context.mechanism.accelerations))
    return Uniform(route.steady, _marks(context), constants, context.once(laws), time)


def accelerations(context: Context, working: Working, needed: frozenset[Symbol]) -> list[Step]:
    """Those of the accelerations and the friction forces that are needed."""
    page, derivation, steps = context.page, context.tree.derivation, []
    solved = working.uniform.constants if working.uniform else working.solved
    for name in (*derivation.accelerations, *derivation.names.frictions.values()):
        if name not in needed:
            continue
        if name not in solved:
            steps += [context.stated(name)] if context.has_numbers else []
        elif working.uniform and solved[name].has([TIME]):
            on, scale = context.on_the_way, context.scale(name)
            steps.append(page.step(page.name(name), solved[name], on=on, scale=scale))
        else:
            number = page.quantity(context.value(name), context.dimension(name))
            step = context.worked(name, solved[name], number, 100 * context.scale(name))
            is_known = context.has_numbers and _is_answered(context, name)
            steps.append(step.ends() if is_known and not context.is_shown(step) else step)
    return steps


def _is_answered(context: Context, name: Symbol) -> bool:
    """Whether an earlier question has worked this acceleration out, perhaps under another name."""
    return any(
        [part for part in other.found.parts if part] in ([Sum.of(name)], [-Sum.of(name)])
        and math.isclose(other.found.values[name], context.values[name], rel_tol=1e-9)
        for other in context.earlier
    )


def position(context: Context, working: Working) -> Step | None:
    """Where a quantity or a rate has its value, if position enters through one atom."""
    route, moment, when, search = (
        working.energy,
        working.moment,
        context.question.when,
        context.found.search,
    )
    if not (route and when and search):
        return None
    if when.variable is None:
        zero = moment.formula(search.sought, working.solved).opened()
    elif when.variable == dot(route.coordinate):
        zero = (route.speed_squared - Sum.of(when.variable) ** 2).subs(moment.known).opened()
    else:
        return None
    moving = [atom for atom in zero.atoms if route.coordinate in atom.free_symbols]
    if len(moving) != 1 or any(p < 0 for term in zero.terms for a, p in term if a in moving):
        return None
    if Sum.of(moving[0]).has(context.marks):
        return None
    atom, unknown = moving[0], symbol("_unknown")
    plain = zero.rewrite(lambda own, power: Sum.of(unknown) ** power if own == atom else None)
    value, peak = evaluate(Sum.of(atom), moment.values), context.found.peak(Sum.of(atom))
    value = value if abs(value) > 1e-8 * peak else 0.0
    for root in roots(plain, unknown, moment.signs):
        if (
            has_value(root, moment.values)
            and abs(evaluate(root, moment.values) - value) < 1e-6 * peak
        ):
            formula = root if any(map(is_root, root.atoms)) else simplest(root, moment.signs.given)
            number = context.page.quantity(value, context.dimension(atom))
            return context.worked(atom, formula, number, peak)
    return None
