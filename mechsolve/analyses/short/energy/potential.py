"""Potential energy: mgh from a datum, and ½ks²."""

from collections.abc import Sequence

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, root, total
from mechsolve.algebra.tidy import compact, shortest, size, tidy
from mechsolve.analyses.short.energy.ledger import Ledger, words
from mechsolve.analyses.short.laws import Position, Variable
from mechsolve.analyses.short.sheet import signed_letter
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.asked.energy import has_potential
from mechsolve.model.forces import Force, Spring, TorsionSpring
from mechsolve.model.forces.base import integral
from mechsolve.model.mechanism import Mechanism

SHORT = 3  # the size up to which a height needs no letter


def level(ledger: Ledger, position: Position, body: str) -> Sum:
    """Of its centre of mass, above the ground's origin."""
    place = position.basis.mechanism.bodies[body].com
    return ledger.at(position, position.basis.system.kinematics.position(place).y)


def gravitational(ledger: Ledger, position: Position, datums: dict[str, Sum]) -> Sum:
    """Of these bodies, each from its own datum. Those at one height are taken together."""
    mechanism, sheet = position.basis.mechanism, ledger.sheet
    together: dict[Sum, list[str]] = {}
    for name, datum in datums.items():
        # SymPy's form turns the square of a root into its radicand.
        height = Sum.of((level(ledger, position, name) - datum).expr)
        together.setdefault(shortest(height, compact(height)), []).append(name)
    terms = []
    for height, names in together.items():
        mass = hold(total(mechanism.bodies[name].shape.mass for name in names))
        if size(height) > SHORT and ledger.is_settled(height):
            mark = sheet.marks(position).of_point(mechanism.bodies[names[0]].com)
            letter = Letter("h", mark if len(together) > 1 else "")
            variable = Variable(0.0, dim.LENGTH, letter=letter, position=position)
            height = ledger.define(ledger.named((position, "h", height), height, variable), height)
        terms.append(mass * hold(mechanism.gravity) * hold(height))
    return total(terms)


def storing(mechanism: Mechanism) -> list[Force]:
    return list(filter(has_potential, mechanism.forces))


def stored(ledger: Ledger, position: Position, forces: Sequence[Force]) -> Sum:
    return total(_stored(ledger, position, force) for force in forces)


def _stored(ledger: Ledger, position: Position, force: Force) -> Sum:
    if not isinstance(force, Spring | TorsionSpring):
        return ledger.at(position, position.basis.system.potential(force))
    extension = stretch(ledger, position, force)
    if force.law:
        return ledger.sheet.at(position, integral(force.law)(hold(extension)))
    extension = -extension if extension.negative else extension
    return HALF * ledger.sheet.at(position, hold(force.stiffness or ZERO)) * hold(extension) ** 2


def stretch(
    ledger: Ledger, position: Position, spring: Spring | TorsionSpring, named: bool = False
) -> Sum:
    """A letter where the statement settles it, or if it is to be `named`; else its formula."""
    sheet, mechanism = ledger.sheet, position.basis.mechanism
    formula = _stretch(ledger, position, spring)
    is_plain = not formula or signed_letter(formula) is not None
    if not named and (is_plain or not ledger.is_settled(formula)):
        return formula
    springs = [own for own in mechanism.forces if own.kind == spring.kind]
    mark = "" if len(springs) == 1 else "ABCDEFGH"[springs.index(spring) % 8]
    is_linear = isinstance(spring, Spring)
    letter = Letter("s" if is_linear else "beta", mark)
    checked = spring.extension(position.basis.system.kinematics)
    own = sheet.quantity(position, checked, letter, dim.LENGTH if is_linear else dim.ANGLE)
    name = own.lone_symbol
    if name is None or sheet.variables[name].letter is None:
        return formula
    spoken = sheet.page_at(position).element(spring)
    reason = words("stretch", spring=spoken, is_linear=is_linear, position=position)
    return ledger.define(own, formula, reason)


def _stretch(ledger: Ledger, position: Position, spring: Spring | TorsionSpring) -> Sum:
    kinematics = position.basis.system.kinematics
    fitted = None if spring.pose is None else ledger.in_pose(spring.pose)
    if position is fitted:
        return spring.stated_extension
    if isinstance(spring, Spring) and spring.along is None:
        return _length(ledger, position, spring) - natural_length(ledger, spring)
    if fitted is None:
        return tidy(ledger.at(position, spring.extension(kinematics)))
    now, then = (_spread(ledger, own, spring) for own in (position, fitted))
    return compact(now - then) + spring.stated_extension


def _length(ledger: Ledger, position: Position, spring: Spring) -> Sum:
    """By Pythagoras where that is shortest, as it is with the spring level or upright."""
    kinematics = position.basis.system.kinematics
    general, gap = ledger.at(position, spring.span(kinematics)), spring.gap(kinematics)
    sides = [own for part in (gap.x, gap.y) if (own := tidy(ledger.at(position, part).opened()))]
    if spring.guide:
        return general
    if len(sides) == 1:
        return sides[0] if ledger.sheet.value(sides[0]) > 0 else -sides[0]
    return shortest(root(total(hold(own) ** 2 for own in sides)), general)


def _spread(ledger: Ledger, position: Position, spring: Spring | TorsionSpring) -> Sum:
    preload = spring.stretch if isinstance(spring, Spring) else spring.twist
    formula = spring.extension(position.basis.system.kinematics) - preload
    return ledger.at(position, tidy(formula.opened()))


def natural_length(ledger: Ledger, spring: Spring) -> Sum:
    assert spring.length is not None
    if spring.pose is None:
        return spring.length
    sheet, fitted = ledger.sheet, ledger.in_pose(spring.pose)
    formula = _length(ledger, fitted, spring) - spring.stated_extension
    letter = sheet.quantity(sheet.start, spring.length, Letter("l", "0"), dim.LENGTH)
    if letter.lone_symbol is None or letter.lone_symbol in sheet.page.mechanism.parameters:
        return formula
    reason = words("natural_length", spring=sheet.page.element(spring))
    return ledger.define(letter, formula, reason, grouped=False)
