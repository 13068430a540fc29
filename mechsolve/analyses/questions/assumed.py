"""What the formulae of a later moment take for granted, where parameters are mere symbols."""

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import ZERO, Sum, inside, is_root
from mechsolve.derive.conservation import EnergyRoute
from mechsolve.derive.instants import Moment, start_state
from mechsolve.derive.uniform import UniformRoute
from mechsolve.model.assumptions import Assumption, conditions
from mechsolve.model.questions import Reaches


def on_the_way(
    start: Moment,
    moment: Moment,
    when: Reaches | None,
    energy: EnergyRoute | None,
    uniform: UniformRoute | None,
) -> tuple[tuple[Assumption, ...], tuple[bool, ...]]:
    """The assumptions; and for each open choice, whether it departs from the plainest case.

    In the plainest, each contact goes on as it began, and the motion keeps its direction.
    """
    signs, contacts = moment.signs, moment.derivation.friction_contacts
    states = (zip(m.modes, m.pressed, strict=True) for m in (start, moment))
    changed = [before != now for before, now in zip(*states, strict=True)]
    found = [
        Assumption(
            "slides later" if mode else "sticks later", (), contact.body, mode, None, contact.force
        )
        for contact, mode, differs in zip(contacts, moment.modes, changed, strict=True)
        if differs
    ]
    needed: list[Sum] = []
    choices: list[tuple[Sum, int]] = []  # what has an open sign, and the plainest sign
    if energy and when:
        choices = _directions(start, moment, when, energy)
        unknown = moment.derivation.mechanism.variables - signs.given.keys()
        needed += [square for square in moment.squares.values() if not square.has(unknown)]
    if uniform and when:
        sense = next(filter(None, map(signs.of, uniform.deciding)), 1)
        choices = [(value, sense) for value in uniform.deciding]
        needed += [inside(root) for root in uniform.time.atoms if is_root(root)]
        if when.variable == TIME:
            speeds = zip(contacts, moment.modes, strict=True)
            needed += [moment.put_in(contact.speed) * mode for contact, mode in speeds]
        elif not uniform.deciding:
            needed.append(uniform.time)
    got = [-1 if evaluate(value, moment.values) < 0 else 1 for value, _ in choices]
    chosen = [value * sign for (value, _), sign in zip(choices, got, strict=True)]
    if held := conditions(chosen, signs) + conditions(needed, signs, strict=False):
        found.append(Assumption("reaches", held))
    departures = [
        sign != (signs.of(value) or plain)
        for (value, plain), sign in zip(choices, got, strict=True)
    ]
    return tuple(found), (*changed, *departures)


def _directions(
    start: Moment, moment: Moment, when: Reaches, energy: EnergyRoute
) -> list[tuple[Sum, int]]:
    """Energy gives only the square of a rate. These settle its sign, and the place."""
    q, marks = energy.coordinate, start_state(moment.derivation, marks=True)
    if when.variable == q:
        return [(when.setting.value - marks[q], 1)]
    launch = marks[dot(q)] or start.solved().get(ddot(q), ZERO).subs(marks)
    sense = moment.signs.of(launch) or 1
    if when.variable == dot(q):
        choices = [launch, (when.setting.value**2 - marks[dot(q)] ** 2) * sense]
    else:
        choices = [launch, Sum.of(dot(q))]
    return [(value, sense) for value in choices if value]
