"""Each body cut free: the loads on it, and its force and moment balances."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ZERO, Sum, hold, symbol, total
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.vectors import UP, Vec
from mechsolve.derive.newton_euler.cords import CORD, cord_support
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.model.constraints.contact import contacts_in
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.interfaces import Load, Reaction
from mechsolve.model.joints import Fixed, Path, Pin, Roller, Rough
from mechsolve.model.mechanism import Body
from mechsolve.model.naming import Names
from mechsolve.model.rubbing import rubbing_in


@dataclass(frozen=True, eq=False)
class Balance:
    """ΣF = ma along `axis`, or else ΣM about `pivot` in the given `sense`."""

    equation: Equation
    speed: Sum  # times which the residual is a power
    axis: Vec | None = None
    pivot: Vec | None = None
    sense: int = 1

    def share(self, load: Load) -> Sum:
        if self.axis is not None:
            # An axis is a unit vector, though on a curve the algebra may not show it.
            for sign in (1, -1):
                if load.direction and not load.direction - self.axis * sign:
                    return load.magnitude * sign
            return load.component(self.axis)
        return load.moment(self.pivot or Vec()) * self.sense


@dataclass(frozen=True, eq=False)
class FreeBody:
    body: Body
    loads: tuple[Load, ...]
    balances: tuple[Balance, ...]
    reactions: dict[Symbol, Reaction]  # those of its own joint
    moment_point: Place | None  # None where moments are not needed

    @property
    def on_cord(self) -> bool:
        return any(reaction.stem == CORD for reaction in self.reactions.values())

    def joint_loads(self, *roles: str) -> list[Load]:
        """What the body gets through its own joint."""
        return [load for load in self.loads if load.source is self.body and load.role in roles]


def cut_free(movement: RelativeKinematics, names: Names) -> dict[str, FreeBody]:
    """In the mechanism's order. The reactions of a joint are positive on its child."""
    # Which reactions vanish decides which need subscripts, so the first pass has stand-in names.
    trial = _cut(movement, names, None)
    stems = Counter(r.stem for free in trial.values() for r in free.reactions.values())
    stems["f"] += len(names.frictions)
    stems["N"] += len(contacts_in(movement.mechanism))
    namer = names.namer.copy()
    chosen = {}
    for name, free in trial.items():
        own = [reaction.stem for reaction in free.reactions.values()]
        plain = all(stems[stem] == 1 and namer.is_free(stem) for stem in own)
        for stem in own:
            alone = plain or (stems[stem] == 1 and stem not in "HV")
            unmarked = "T_c" if stem == CORD else stem  # T alone is the kinetic energy
            chosen[name, stem] = namer.fresh(
                *([unmarked] if alone else []), f"{stem}_{names.subscript(free.body)}"
            )
    return _cut(movement, names, chosen)


def _cut(
    movement: RelativeKinematics, names: Names, chosen: dict[tuple[str, str], Symbol] | None
) -> dict[str, FreeBody]:
    mechanism = movement.mechanism
    loads = _given_loads(movement, names)
    free_bodies = {}
    for index, body in enumerate(reversed([*mechanism.bodies.values()])):
        cord = cord_support(movement, body, loads[body.name])
        support = cord or body.joint.support(movement.turns[body.parent], body.shape)
        takes_moments = not cord and _takes_moments(movement, body)
        if chosen is None:
            reactions = {
                symbol(f"{r.stem}__{index}"): r
                for r in support.reactions
                if r.direction or takes_moments
            }
        else:
            kept = [r for r in support.reactions if (body.name, r.stem) in chosen]
            reactions = {chosen[body.name, r.stem]: r for r in kept}
        own = {name: _joint_load(movement, body, name, r) for name, r in reactions.items()}
        acting = [*loads[body.name], *own.values()]
        point = _moment_point(movement, body) if takes_moments else None
        balances = _balances(movement, body, support.axes, acting, point)
        for name in _idle(body, reactions, balances):
            del reactions[name], own[name]
        acting = [*loads[body.name], *own.values()]
        loads[body.parent] += [_on_parent(body, load) for load in own.values()]
        moments = any(balance.axis is None for balance in balances)
        free_bodies[body.name] = FreeBody(
            body, tuple(acting), tuple(balances), reactions, point if moments else None
        )
    return dict(reversed(free_bodies.items()))


def _given_loads(movement: RelativeKinematics, names: Names) -> dict[str, list[Load]]:
    """Everything but the joints' ideal reactions."""
    mechanism = movement.mechanism
    found = [
        replace(load, source=force) for force in mechanism.forces for load in force.loads(movement)
    ]
    for constraint, tension in zip(mechanism.constraint_equations, names.tensions, strict=True):
        pulls = constraint.loads(movement, Sum.of(tension))
        found += [replace(load, source=constraint) for load in pulls]
    for own in rubbing_in(mechanism):
        if own.is_rough:
            rubs = own.friction_loads(movement, Sum.of(names.frictions[own.key]))
            found += [replace(load, source=own) for load in rubs]
    for body in mechanism.bodies.values():
        weight = hold(body.shape.mass) * hold(mechanism.gravity)
        found.append(
            Load(body.name, weight, -UP, movement.position(body.com), body.com, 1, "weight")
        )
        parent = movement.turns[body.parent]
        drives = zip(body.joint.freedoms(), body.joint.drives(parent, body.shape), strict=True)
        extra = [(names.drives[q], drive, "drive") for (q, _), drive in drives if q in names.drives]
        if isinstance(body.joint, Rough) and body.name in names.frictions:
            unit = body.joint.unit_friction(parent, body.shape)
            extra.append((names.frictions[body.name], unit, "friction"))
        for name, reaction, role in extra:
            load = replace(_joint_load(movement, body, name, reaction), role=role)
            reacts = reaction.direction or body.joint.couples_parent()
            found += [load, _on_parent(body, load)] if reacts else [load]
    loads = defaultdict(list)
    for load in found:
        if load.magnitude:
            loads[load.body].append(load.unsigned())
    return loads


def _joint_load(movement: RelativeKinematics, body: Body, name: Symbol, reaction: Reaction) -> Load:
    size = Sum.of(name)
    if reaction.direction is None:
        return Load(body.name, size * reaction.couple, role="reaction", source=body).unsigned()
    point = movement.position(body.anchor) + reaction.offset
    return Load(body.name, size, reaction.direction, point, role="reaction", source=body)


def _on_parent(body: Body, load: Load) -> Load:
    return replace(load, body=body.parent).reversed()


def _takes_moments(movement: RelativeKinematics, body: Body) -> bool:
    """A body that does not turn needs its moment balance only for the couple that it passes on."""
    if body.parent == GROUND:
        return bool(movement.omega(body.name)) or isinstance(body.joint, Fixed)
    parent = movement.mechanism.bodies[body.parent]
    return bool(movement.omega(body.name)) or _takes_moments(movement, parent)


def _moment_point(movement: RelativeKinematics, body: Body) -> Place:
    """Its pin, if that is at rest or the body is light; else the centre of mass."""
    simple = not movement.velocity(body.anchor) or not body.shape.mass
    return body.anchor if isinstance(body.joint, Pin) and simple else body.com


def _balances(
    movement: RelativeKinematics,
    body: Body,
    axes: tuple[Vec, Vec],
    loads: list[Load],
    point: Place | None,
) -> list[Balance]:
    mass_acceleration = movement.acceleration(body.com) * hold(body.shape.mass)
    velocity = movement.velocity(point or body.com)
    balances = [
        Balance(Equation(ZERO, mass_acceleration.dot(axis)), velocity.dot(axis), axis)
        for axis in axes
    ]
    if isinstance(body.joint, Path) and body.joint.radial_angle() is None:
        balances = _along_wire(movement, body, body.joint, axes)
    if point is not None:
        turn, pivot = movement.turns[body.name], movement.position(point)
        arm = (movement.position(body.com) - pivot).held()
        own = total(turn.omega.diff(dot(q)) for q, _ in body.joint.freedoms())
        sense = -1 if (own or turn.omega).negative else 1
        inertia = hold(body.shape.inertia) * turn.alpha + arm.cross(mass_acceleration)
        balances.append(
            Balance(Equation(ZERO, inertia * sense), turn.omega * sense, None, pivot, sense)
        )
    filled = [
        replace(b, equation=Equation(tidy(total(map(b.share, loads))), b.equation.rhs))
        for b in balances
    ]
    return [balance for balance in filled if balance.equation.residual]


def _along_wire(
    movement: RelativeKinematics, body: Body, joint: Path, axes: tuple[Vec, Vec]
) -> list[Balance]:
    """The motion on the wire in its own components, which projecting would leave uncancelled."""
    travel, (speed, *gains) = movement.travels[body.name], joint.intrinsic()
    velocity = (movement.velocity(body.com) - travel.velocity).map(compact)
    acceleration = (movement.acceleration(body.com) - travel.acceleration).map(compact)
    return [
        Balance(
            Equation(ZERO, tidy(hold(body.shape.mass) * (acceleration.dot(axis) + gain))),
            velocity.dot(axis) + own,
            axis,
        )
        for axis, own, gain in zip(axes, (speed, ZERO), gains, strict=True)
    ]


def _idle(body: Body, reactions: dict[Symbol, Reaction], balances: list[Balance]) -> list[Symbol]:
    """The reactions that a balance sets to zero outright. A pin's and a contact's stay in view."""
    if isinstance(body.joint, Pin | Roller) or getattr(body.joint, "friction", None):
        reactions = {name: r for name, r in reactions.items() if r.direction is None}
    return [
        name
        for name in reactions
        if any(not balance.equation.residual.at_zero([name]) for balance in balances)
    ]
