"""Both derivations of a mechanism, and its equations of motion in their finished forms."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.functions import Magnitude, Sign
from mechsolve.algebra.linear import jacobian
from mechsolve.algebra.rates import TIME, ddot, dot, rate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ZERO, Sum, exact, hold
from mechsolve.algebra.syntax import to_syntax
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.abbreviations import Abbreviation, abbreviated, find_abbreviations
from mechsolve.derive.decoupling import Block, Ratio, decouple
from mechsolve.derive.lagrange.equations import Lagrange, lagrange
from mechsolve.derive.newton_euler.elimination import NewtonEuler, newton_euler
from mechsolve.derive.pressures import pressure
from mechsolve.derive.statics import static_preloads, with_definitions, without_preloads
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Band
from mechsolve.model.dimensions import Dimension
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.naming import Names, assign_names
from mechsolve.model.quantities import Namer, Parameter
from mechsolve.model.rubbing import Rubbing, rubbing_in


class Methods(NamedTuple):
    """The two derivations, before they have been compared."""

    names: Names
    newton_euler: NewtonEuler
    lagrange: Lagrange


class Row(NamedTuple):
    """inertia + internal = applied. `internal` is what springs, dampers and gravity resist with."""

    inertia: Sum
    internal: Sum
    applied: Sum

    @property
    def equation(self) -> Equation:
        return Equation(self.inertia + self.internal, self.applied)

    def subs(self, values: dict[Symbol, Sum]) -> "Row":
        return Row(*(tidy(part.subs(values)) for part in self))


class FrictionContact(NamedTuple):
    """Coulomb friction: f = μ|N| sgn(speed) while it slides."""

    body: str
    force: Symbol
    mu_kinetic: Sum
    mu_static: Sum
    normal_name: Symbol
    normal: Sum
    speed: Sum
    acceleration: Sum
    element: Rubbing | None = None  # what rubs, if it is not the body's joint
    pressure: Sum = ZERO  # on that element, in the letters of the free bodies

    @property
    def sliding(self) -> Sum:
        size = Sum.of(Magnitude(self.normal.expr))
        return hold(self.mu_kinetic) * size * Sum.of(Sign(self.speed.expr))


@dataclass(frozen=True)
class Derivation:
    mechanism: Mechanism  # with the preloads and abbreviations among its parameters
    names: Names
    namer: Namer  # knows every name so far; copy it before taking more
    newton_euler: NewtonEuler
    lagrange: Lagrange
    preloads: dict[Symbol, Sum]
    abbreviations: list[Abbreviation]
    steady: dict[Symbol, Sum]  # the rates of prescribed coordinates that are constant
    general_rows: dict[Symbol, Row]  # for any prescribed motion
    friction_contacts: tuple[FrictionContact, ...]

    @cached_property
    def rows(self) -> dict[Symbol, Row]:
        """A coordinate that follows a law has that as its equation."""
        laws = {ddot(q): law for q, law in self.mechanism.followed.items()}
        return {
            q: Row(Sum.of(ddot(q)), ZERO, laws[ddot(q)])
            if ddot(q) in laws
            else row.subs(self.steady | laws)
            for q, row in self.general_rows.items()
        }

    @cached_property
    def accelerations(self) -> list[Symbol]:
        return [ddot(q) for q in self.mechanism.independent]

    @cached_property
    def mass(self) -> list[list[Sum]]:
        return jacobian((row.inertia for row in self.rows.values()), self.accelerations)

    @cached_property
    def load(self) -> list[Sum]:
        """b, in M q'' = b."""
        return [-row.equation.residual.at_zero(self.accelerations) for row in self.rows.values()]

    @cached_property
    def blocks(self) -> list[Block]:
        return decouple(self.mass, self.load)

    @cached_property
    def decoupled(self) -> dict[Symbol, Ratio]:
        solved = {
            member: ratio
            for block in self.blocks
            for member, ratio in zip(block.members, block.accelerations, strict=False)
        }
        return {self.mechanism.independent[index]: solved[index] for index in sorted(solved)}

    @cached_property
    def sliding_friction(self) -> dict[Symbol, Sum] | None:
        """The friction forces in terms of the state; None if they depend on the accelerations."""
        unknown = {*self.accelerations, *(contact.force for contact in self.friction_contacts)}
        if any(contact.normal.has(unknown) for contact in self.friction_contacts):
            return None
        return {contact.force: contact.sliding for contact in self.friction_contacts}

    @cached_property
    def solved_accelerations(self) -> dict[Symbol, Sum] | None:
        """Each q'' as one formula, if they all have one."""
        if self.sliding_friction is None or len(self.decoupled) < len(self.rows):
            return None
        return {ddot(q): r.value.subs(self.sliding_friction) for q, r in self.decoupled.items()}

    def text(self, value: Sum) -> str:
        """In the syntax of problem files and the author's names, with prescribed motion put in."""
        functions = self.mechanism.time_functions
        motion = {name: law for name, law in functions.items() if name not in self.mechanism.inputs}
        named = self.mechanism.expanded(value.subs(motion), made_up_only=True)
        typed = {
            name: exact(parameter.value)
            for name, parameter in self.mechanism.parameters.items()
            if parameter.made_up and parameter.value is not None
        }
        return to_syntax(named.subs(typed))

    @cached_property
    def definitions(self) -> dict[Symbol, Sum]:
        """All that follows from time, the state, its accelerations and the friction forces."""
        method = self.newton_euler
        return self.mechanism.time_functions | method.relations | method.unknowns | self.pressures

    @cached_property
    def pressures(self) -> dict[Symbol, Sum]:
        """Those that are no force of a free body: a band's mean tension, or a journal's load."""
        named = (own for own in self.friction_contacts if own.element)
        return {c.normal_name: c.normal for c in named if c.pressure != Sum.of(c.normal_name)}

    def finished(self, value: Sum) -> Sum:
        """With the steady rates, cancelled preloads and abbreviations of the boxed equations."""
        settled = without_preloads(tidy(value.subs(self.steady)), self.mechanism)
        return abbreviated(settled, self.abbreviations)

    def in_motion(self, value: Sum) -> Sum:
        """In terms of the independent coordinates and their rates, as short as it gets."""
        return self.finished(tidy(self.newton_euler.closed(value)))

    @cached_property
    def force_dimensions(self) -> dict[Symbol, Dimension]:
        """Of every force that the derivation has named, in the order in which it finds them."""
        found = dict.fromkeys(self.names.tensions, dim.FORCE)
        for free in reversed(self.newton_euler.free_bodies.values()):
            for name, reaction in free.reactions.items():
                found[name] = dim.FORCE if reaction.direction else dim.TORQUE
        for q, drive in self.names.drives.items():
            found[drive] = dim.ENERGY / self.mechanism.coordinates[q]
        kinds = {own.key: own.friction_dimension for own in rubbing_in(self.mechanism)}
        frictions = self.names.frictions.items()
        return found | {name: kinds.get(key, dim.FORCE) for key, name in frictions}


def derive_both(mechanism: Mechanism) -> Methods:
    names = assign_names(mechanism)
    return Methods(names, newton_euler(mechanism, names), lagrange(mechanism, names))


def finish(methods: Methods) -> Derivation:
    """Meant for methods that agree."""
    names, method, _ = methods
    mechanism, namer = names.mechanism, names.namer.copy()
    for reaction in method.solved:
        namer.fresh(reaction.name)
    preloads = static_preloads(method, names)
    inertias = {q: method.rows[q].rhs for q in mechanism.independent}
    moved = {q: own for q, own in inertias.items() if q not in mechanism.followed}
    abbreviations = find_abbreviations(moved, names, namer)
    new = [a for a in abbreviations if a.name not in mechanism.parameters]
    fresh = {
        a.name: Parameter(dim.INERTIA / mechanism.coordinates[a.coordinate] ** 2, made_up=True)
        for a in new
    }
    mechanism = with_definitions(mechanism, preloads | {a.name: a.definition for a in new}, fresh)
    rows = {
        q: Row(
            abbreviated(inertia, abbreviations),
            without_preloads(tidy(method.applied[q] - method.rows[q].lhs), mechanism),
            method.applied[q],
        )
        for q, inertia in inertias.items()
    }
    steady: dict[Symbol, Sum] = {}
    for q in mechanism.motion:
        if not (speed := mechanism.time_functions[dot(q)]).has([TIME]):
            steady |= {dot(q): hold(speed), ddot(q): ZERO}
    contacts = tuple(
        joint_contact(methods, body) for body in names.frictions if body in mechanism.bodies
    )
    contacts += tuple(
        _rubbing(methods, own, namer) for own in rubbing_in(names.mechanism) if own.is_rough
    )
    return Derivation(
        mechanism, names, namer, *methods[1:], preloads, abbreviations, steady, rows, contacts
    )


def joint_contact(methods: Methods, body: str) -> FrictionContact:
    method = methods.newton_euler
    free = method.free_bodies[body]
    joint = free.body.joint
    assert isinstance(joint, Rough) and joint.friction is not None
    (name,) = (name for name, reaction in free.reactions.items() if reaction.stem == "N")
    slip = joint.slip(free.body.shape)
    wanted = Sum.of(name), slip, rate(slip, methods.names.mechanism.coordinates)
    normal, speed, gain = (tidy(method.closed(quantity)) for quantity in wanted)
    force = methods.names.frictions[body]
    return FrictionContact(body, force, joint.friction, joint.holding, name, normal, speed, gain)


def _rubbing(methods: Methods, element: Rubbing, namer: Namer) -> FrictionContact:
    names, method, system = methods.names, methods.newton_euler, methods.lagrange.configuration
    pressed, slip = pressure(element, method, names), element.rubbing_speed(system)
    normal, speed, gain = (tidy(method.closed(own)) for own in (pressed, slip, system.rate(slip)))
    force, (kinetic, static) = names.frictions[element.key], element.coefficients
    name = pressed.lone_symbol or namer.fresh("T_m" if isinstance(element, Band) else "F_p")
    return FrictionContact(
        element.rubbed, force, kinetic, static, name, normal, speed, gain, element, pressed
    )
