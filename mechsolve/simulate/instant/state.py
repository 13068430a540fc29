"""All that an instant's values and the constraints fix, and what they leave open."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot, rate, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Closure
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.following import of_coordinate
from mechsolve.model.joints import Pin, PinSlider, Rolling, Slider
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.shapes import Plate, Round
from mechsolve.simulate.instant.positions import Closing, Values
from mechsolve.simulate.instant.rates import Allowed
from mechsolve.simulate.partitioned.assemblies import NEAR

PATH = ("instant",)


class State:
    """Raises a Fault if the values contradict each other, or fit two assemblies."""

    def __init__(self, mechanism: Mechanism) -> None:
        assert mechanism.instant
        self.mechanism, self.instant = mechanism, mechanism.instant
        self.configuration, self.coordinates = Configuration(mechanism), list(mechanism.coordinates)
        self.values: Values = mechanism.typical | {TIME: 0.0}
        self.stated = {
            s: evaluate(own.value, self.values) for s, own in self.instant.stated.items()
        }
        self.lawful = {*mechanism.motion, *(own.coordinate for own in mechanism.given)}
        self.at_datum: list[Symbol] = []
        self.supposed: list[Symbol] = []
        self.unfixed: set[Symbol] = set()
        lengths = [*mechanism.parameters, *self.coordinates]
        known = self.values | self.stated
        self.length = max(
            (abs(known.get(s, 0)) for s in lengths if mechanism.dimension_of(s) == dim.LENGTH),
            default=0,
        )
        self.length = self.length or 1.0
        self.angles = [q for q, own in mechanism.coordinates.items() if own == dim.ANGLE]
        self.sizes = {q: 1.0 if q in self.angles else self.length for q in self.coordinates}
        positions, rates, self._accelerations = self._equations()
        self._place(positions)
        self._narrow(rates, dot)
        self._narrow(self._accelerations, ddot)

    def inputs(self) -> list[Symbol]:
        """Coordinates that fix the rest here: first those whose acceleration is left open."""
        wishes = [q for q in self.coordinates if ddot(q) in self.supposed] + self._by_what_is_said()
        names = {ddot(q): q for q in wishes if q not in self.lawful}
        return [names[own] for own in self._allowed(self._accelerations, ddot).fix_rest([*names])]

    def _by_what_is_said(self) -> list[Symbol]:
        def silence(q: Symbol) -> list[bool]:
            return [own not in self.stated for own in reversed(with_rates([q]))]

        return sorted(self.coordinates, key=silence)

    def _equations(self) -> list[list[Sum]]:
        """What must be 0 of the positions, the rates and the accelerations."""
        mechanism = replace(self.mechanism, initial=self.instant.stated)
        inputs = {name: own.definition for name, own in mechanism.inputs.items()}
        laws = [(q, 0, law) for q, law in mechanism.motion.items()]
        for given in (of_coordinate(mechanism, own) for own in mechanism.given):
            laws.append((given.coordinate, given.order, given.law))
        rows = [own.violation(self.configuration) for own in mechanism.constraint_equations]
        orders: list[list[Sum]] = []
        for order in range(3):
            rows = [rate(own, self.coordinates) for own in rows] if order else rows
            rows += [law.subs(inputs) - with_rates([q])[k] for q, k, law in laws if k == order]
            orders.append(rows)
        return orders

    # Positions.

    def _place(self, gaps: list[Sum]) -> None:
        unplaced, guesses = self.instant.unplaced, self.instant.guesses
        sizes = self.sizes | dict.fromkeys(unplaced, self.length)
        constants = {s: x for s, x in self.values.items() if s not in sizes}
        closing = Closing(gaps, constants, sizes, self.angles, self.length)
        guess = {q: self.stated.get(q, 0.0) for q in sizes}
        guess |= {q: evaluate(own.value, self.values) for q, own in guesses.items()}
        sought = [q for q in sizes if q not in self.stated]
        pose = closing.closed(guess, sought)
        if pose is None:
            raise self._unclosed(closing, guess, sought)
        loose = [q for q in sought if closing.can_move(pose, sought, q)]
        for q in sorted(loose, key=lambda q: (not self._has_datum(q), q in unplaced)):
            if not closing.can_move(pose, sought, q):
                continue
            if q not in unplaced and not self._has_datum(q):
                self._suppose_position(q, [p for p in sought if closing.can_move(pose, sought, p)])
            elif q not in unplaced:
                self.at_datum.append(q)
            sought.remove(q)
            if q not in unplaced:
                pose = closing.closed(pose | {q: 0.0}, sought)
            if pose is None:
                raise Fault(f"the instant does not fix {q}", "give its value", PATH)
        pose = closing.sharpened(pose, sought)
        if self.mechanism.has_loops and self.mechanism.has_numbers:
            self._require_one(closing, pose, sought)
        self.values |= {q: 0.0 if abs(x) < 1e-12 * sizes[q] else x for q, x in pose.items()}

    def _has_datum(self, q: Symbol) -> bool:
        """A wheel or a plate lies as it is typed, and a guide that is `wherever` starts here."""
        if (body := self.mechanism.owners.get(q)) is None:
            return False
        if isinstance(body.joint, Slider | PinSlider) and q not in self.angles:
            x, _ = self.mechanism.shape(body.parent).point(body.joint.to.point)
            return x.has(self.instant.unplaced)
        if isinstance(body.joint, Rolling):
            return not self.configuration.angle(body.parent).has(self.coordinates)
        spins = isinstance(body.joint, Pin) or q in self.angles
        return spins and isinstance(body.shape, Round | Plate) and q in self._turn(body.name)

    def _turn(self, body: str) -> frozenset[Symbol]:
        joint = self.mechanism.bodies[body].joint
        swings = joint.kind in ("track", "polar")
        return frozenset() if swings else self.configuration.angle(body).symbols

    def _suppose_position(self, q: Symbol, loose: list[Symbol]) -> None:
        """A loop may be shifted as a whole, but no shape can stand in for one that is left out."""
        joints = [p for p in loose if p in self.mechanism.owners]
        closures = [own for own in self.mechanism.constraints if isinstance(own, Closure)]
        gaps = [own.violation(self.configuration) for c in closures for own in c.equations]
        if any(gap.has(set(joints) & set(self.angles)) for gap in gaps):
            hint = f"give {_either(joints)}"
            raise Fault("the instant's positions are too few to fix the linkage", hint, PATH)
        self.supposed.append(q)
        self.unfixed.update(joints)

    def _unclosed(self, closing: Closing, guess: Values, sought: list[Symbol]) -> Fault:
        given = [q for q in self.stated if q in self.coordinates]
        for q in reversed(given):
            pose = closing.closed(guess, [*sought, q])
            if pose and not closing.can_move(pose, [*sought, q], q):
                hint = f'write {q} = {{ near = ... }}, or let a pivot or a guide be "wherever"'
                return self._contradiction(q, pose[q], hint if self.mechanism.has_loops else "")
        where = ", ".join(f"{q} = {self._words(q, self.stated[q])}" for q in given)
        message = "the linkage cannot be put together" + (f" with {where}" if given else "")
        return Fault(message, "check the lengths, the fixed points and the positions", PATH)

    def _require_one(self, closing: Closing, pose: Values, sought: list[Symbol]) -> None:
        if other := closing.rival(pose, sought, list(self.instant.guesses)):
            apart = [q for q in closing.differing(pose, other) if q in self.coordinates]
            turns = [abs(math.remainder(pose[q], math.tau)) for q in apart if q in self.angles]
            if len(turns) == 1 and turns[0] < NEAR and self._is_connecting_rod(apart, other):
                return
            q = apart[0]
            first, second = (self._words(q, own[q]) for own in (pose, other))
            raise Fault(
                f"the instant fits two assemblies, with {q} = {first} and with {q} = {second}",
                f'pick one by a rough value, such as {q} = {{ near = "{first}" }}',
                PATH,
            )

    def _is_connecting_rod(self, apart: list[Symbol], other: Values) -> bool:
        """Whether in the other assembly it points backward, to a slider behind its crank."""
        (q,) = (own for own in apart if own in self.angles)
        body = self.mechanism.owners.get(q)
        return body is not None and body.parent != GROUND and math.cos(other[q]) < -math.cos(NEAR)

    # Rates and accelerations.

    def _allowed(self, equations: list[Sum], order: Callable[[Symbol], Symbol]) -> Allowed:
        return Allowed(equations, {order(q): own for q, own in self.sizes.items()}, self.values)

    def _narrow(self, equations: list[Sum], order: Callable[[Symbol], Symbol]) -> None:
        allowed = self._allowed(equations, order)
        for name in (name for name in self.stated if name in allowed.names):
            if allowed.is_free(name):
                allowed.fix(name, self.stated[name])
            elif not allowed.agrees(name, self.stated[name]):
                raise self._contradiction(name, allowed.value(name))
        self.unfixed.update(filter(allowed.is_free, allowed.names))
        wishes = sorted(self._by_what_is_said(), key=lambda q: q in self.lawful)
        self.supposed += allowed.fix_rest(list(map(order, wishes)))
        self.values |= {name: allowed.value(name) for name in allowed.names}

    # Messages.

    def _contradiction(self, name: Symbol, value: float, hint: str = "") -> Fault:
        found = self._words(name, value) if self.mechanism.has_numbers else "otherwise"
        message = f"the constraints and the instant's other values make {name} {found}"
        hint = hint or "remove it, or one of those that it contradicts"
        return Fault(f"{message}, so it cannot have this value", hint, (*PATH, name.name))

    def _words(self, name: Symbol, value: float) -> str:
        if name in self.angles:
            return f"{round(math.degrees(math.remainder(value, math.tau)), 6) + 0:.4g} deg"
        unit = self.mechanism.units.coherent(self.mechanism.dimension_of(name) or dim.NUMBER)
        return f"{round(value / unit.in_si, 12) + 0:.4g} {unit.text}"


def _either(names: Iterable[Symbol]) -> str:
    return " or ".join(map(str, names))
