"""The second route: the principle of virtual power, in the coordinates of the joints.

It reads the elements' poses, potentials and works, none of which the engine's equations use. The
engine's accelerations and forces must satisfy one equation for each coordinate and for each play
of a joint. Those equations are linear in them and determine them, so to satisfy them is to agree.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from sympy import Symbol

from mechsolve.algebra.functions import Sign, Step
from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate
from mechsolve.algebra.rates import TIME, ddot, dot, rate
from mechsolve.algebra.sums import Sum, inside, sort_key
from mechsolve.model.asked import Normal
from mechsolve.model.constraints import Gear
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact, NumericForce, Track
from mechsolve.model.interfaces import Turn
from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.frames import PARENT_ANGLE
from mechsolve.simulate.partitioned.readings import Readings
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.checks import Check, close, failed
from mechsolve.verify.moments import RoughContact, check_coulomb
from mechsolve.verify.partitioned.rolling_stock import Pull, Wheels
from mechsolve.verify.partitioned.stations import Stations

# Both routes work to rounding, but differences and nearly singular poses magnify it.
AGREEMENT = 1e-7
_WHAT = {
    "kinematics": "the bodies' motion differs from that of their joints",
    "equations of motion": "virtual power is out of balance",
    "reactions": "a joint's force differs from its multiplier",
}


class VirtualPowerCheck:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.mechanism = engine, engine.mechanism
        mechanism, values = engine.mechanism, engine.model.values
        self.system = system = Stations(mechanism, values)
        self.wheels = Wheels(mechanism, values)
        self.joints, self.length = len(mechanism.coordinates), engine.system.length
        forces = [force for force in mechanism.forces if not isinstance(force, NumericForce)]
        works = [work for force in forces for work in force.works(system)]
        groups = {"stored": [system.rate(force.potential(system)) for force in forces]}
        groups |= {"efforts": [w.effort for w in works], "speeds": [w.speed for w in works]}
        levels = {
            "origins": self._frames([Place(name) for name in mechanism.bodies]),
            "centres": self._frames([body.com for body in mechanism.bodies.values()]),
            "gaps": [equation.violation(system) for equation in mechanism.constraint_equations],
        }
        for name, level in levels.items():
            rates = list(map(system.rate, level))
            groups |= {name: level, f"{name}'": rates, f"{name}''": list(map(system.rate, rates))}
        # The origins come first, in the tree's order, which keeps the compiler's recursion short.
        groups = dict(sorted(groups.items(), key=lambda group: "origins" not in group[0]))
        bounds = pairwise(accumulate(map(len, groups.values()), initial=0))
        self._slices = {name: slice(*bound) for name, bound in zip(groups, bounds, strict=True)}
        names = system.coordinates
        self._arguments = [TIME, *names, *map(dot, names), *map(ddot, names)]
        outputs = [value for group in groups.values() for value in group]
        jumps = {c for e in groups["efforts"] for c in e.expr.atoms(Sign, Step)}
        self._jumps = sorted(jumps, key=sort_key)
        given = self._arguments, system.constants, system.definitions
        self._switching = compile_sums(list(map(inside, self._jumps)), *given)
        self._efforts = compile_sums(groups["efforts"], [*given[0], *self._jumps], *given[1:])
        self._function = compile_sums(
            outputs, self._arguments, system.constants, system.definitions
        )
        origins = map(system.at_datum, levels["origins"])
        self._datum = np.array([evaluate(value, system.constants) for value in origins])

    def _frames(self, places: list[Place]) -> list[Sum]:
        frames = ((self.system.position(p), self.system.angle(p.body)) for p in places)
        return [part for point, angle in frames for part in (point.x, point.y, angle)]

    def checks(self, snapshots: Sequence[Snapshot]) -> list[Check]:
        worst: dict[str, float] = {}
        for snapshot in snapshots:
            # At a singular pose the forces are unbounded, and a length of zero has no rate.
            try:
                errors = {} if snapshot.pose.nodes else self._errors(snapshot.admissible())
            except UNDEFINED:
                continue
            worst |= {name: np.max([error, worst.get(name, 0)]) for name, error in errors.items()}
        if not worst:
            return [failed("equations of motion", "no state could be compared")]
        rough = [self._check_friction(s) for s in snapshots if s.frictions and not s.pose.nodes]
        checks = [close(name, error, AGREEMENT, _WHAT[name]) for name, error in worst.items()]
        return sorted(rough, key=lambda check: check.passed)[:1] + checks

    def _errors(self, snapshot: Snapshot) -> dict[str, float]:
        arguments = [snapshot.values.get(name, 0.0) for name in self._arguments]
        found = np.array(self._function(*arguments))
        actual = {name: found[where] for name, where in self._slices.items()}
        virtual = self._virtual(arguments)
        sizes = [*map(self.engine.size_of, self.mechanism.coordinates)]

        def powers(efforts: Array) -> Array:
            terms = np.vstack(list(self._powers(snapshot, actual | {"efforts": efforts}, virtual)))
            return terms * (sizes + [self.length] * (terms.shape[1] - self.joints))

        terms = powers(self._fitting_efforts(snapshot, arguments, powers))
        scales = abs(terms).sum(axis=0)
        errors = abs(terms.sum(axis=0)) / (scales + 1e-3 * scales.max() + 1e-9)
        return {
            "kinematics": np.max(list(self._kinematics(snapshot, actual))),
            "equations of motion": errors[: self.joints].max(initial=0),
            "reactions": errors[self.joints :].max(),
        }

    def _fitting_efforts(
        self, snapshot: Snapshot, arguments: list[float], powers: Callable[[Array], Array]
    ) -> Array:
        """A sign or step whose argument is 0 may be anywhere in its jump, as stuck friction is."""
        from scipy.optimize import least_squares

        tests = np.array(self._switching(*arguments))
        lowest = np.array([-1.0 if isinstance(call, Sign) else 0.0 for call in self._jumps])
        jumps, loose = np.where(tests < 0, lowest, 1.0), abs(tests) <= self._creep(snapshot)

        def efforts(free: Array) -> Array:
            jumps[loose] = free
            return np.array(self._efforts(*arguments, *jumps.tolist()))

        if not loose.any():
            return efforts(jumps[loose])
        scale = abs(powers(efforts(jumps[loose]))).max() or 1.0
        fit = least_squares(
            lambda free: powers(efforts(free)).sum(axis=0) / scale,
            0.5 + lowest[loose] / 4,
            bounds=(lowest[loose], 1.0),
            method="dogbox",
            gtol=1e-14,
            xtol=1e-14,
        )
        return efforts(fit.x)

    def _creep(self, snapshot: Snapshot) -> float:
        """A stuck slider creeps by as much as the integration errs."""
        pace = abs(snapshot.pose.speeds * self.engine.system.weights).max() * self.length
        return 1e-3 * pace + 1e-6

    def _virtual(self, arguments: list[float]) -> dict[str, Array]:
        """Rates are linear in the coordinates' rates: column j is for a unit rate of the j-th."""
        count = len(self.system.coordinates)
        rates = np.vstack([np.zeros(count), np.eye(count)]).tolist()
        place, still = arguments[: 1 + count], [0.0] * count
        found = np.array([self._function(*place, *own, *still) for own in rates]).T
        return {name: found[where, 1:] - found[where, :1] for name, where in self._slices.items()}

    def _powers(
        self, snapshot: Snapshot, actual: dict[str, Array], virtual: dict[str, Array]
    ) -> Iterator[Array]:
        """Rows of virtual powers that are spent. Each column must add up to zero."""
        bodies, number = self.mechanism.bodies.values(), self.wheels.number
        masses = np.array([[number(b.shape.mass)] * 2 + [number(b.shape.inertia)] for b in bodies])
        weights = masses * [0, number(self.mechanism.gravity), 0]
        multipliers = [force or 0.0 for some in snapshot.constraint_forces for force in some]
        yield (masses.ravel() * actual["centres''"])[:, None] * virtual["centres'"]
        yield weights.reshape(-1, 1) * virtual["centres'"]
        yield virtual["stored"]
        yield -actual["efforts"][:, None] * virtual["speeds"]
        yield np.reshape(multipliers, (-1, 1)) * virtual["gaps'"]
        yield -self._through_joints(snapshot)
        motions = self._by_body(virtual["origins'"])
        for effort, gradients in self._pulls(actual):
            yield np.array(
                [effort * slopes @ motions[wheel] for wheel, slopes in gradients.items()]
            )

    def _by_body(self, rows: Array) -> dict[str, Array]:
        return dict(zip(self.mechanism.bodies, np.split(rows, len(rows) // 3), strict=True))

    def _pulls(self, actual: dict[str, Array]) -> Iterator[Pull]:
        frames, rates = self._by_body(actual["origins"]), self._by_body(actual["origins'"])
        for force in self.mechanism.forces:
            if isinstance(force, Contact):
                yield from self.wheels.of_contact(force, frames, rates)
            elif isinstance(force, Track):
                yield from self.wheels.of_track(force, frames, rates, self._by_body(self._datum))

    def _through_joints(self, snapshot: Snapshot) -> Array:
        """The drive or friction on each coordinate, and the whole force on each play."""
        efforts, forces = [], []
        for name, body in self.mechanism.bodies.items():
            force = snapshot.reactions[name] or 0j
            drives = body.joint.drives(Turn(Sum.of(PARENT_ANGLE)), body.shape)
            for (q, _), drive in zip(body.joint.freedoms(), drives, strict=True):
                effort = snapshot.drives.get(q) or 0.0
                efforts.append(effort - self._friction_on(snapshot, name, q))
                if effort and drive.direction:
                    values = snapshot.values | {PARENT_ANGLE: snapshot.angle(body.parent)}
                    force += effort * drive.direction.at(values)
            forces += [force.real, force.imag]
        return np.array([efforts + forces])

    def _friction_on(self, snapshot: Snapshot, name: str, q: Symbol) -> float:
        if name not in snapshot.frictions:
            return 0.0
        lever = self._slip(name).opened().diff(dot(q))
        return (snapshot.frictions[name] or 0.0) * evaluate(lever, snapshot.values)

    def _slip(self, name: str) -> Sum:
        return self.engine.model.rough[name].slip(self.mechanism.shape(name))

    def _kinematics(self, snapshot: Snapshot, actual: dict[str, Array]) -> Iterator[float]:
        orders = snapshot.pose.q, snapshot.pose.speeds, snapshot.response.accelerations
        weights, mechanism = self.engine.system.weights, self.mechanism
        speed = abs(orders[1] * weights).max()
        for level, theirs in enumerate(orders):
            ours, gaps = actual["centres" + "'" * level], actual["gaps" + "'" * level]
            gaps = gaps if level else self._but_for_turns(gaps)
            names = [(dot, ddot)[level - 1](q) if level else q for q in mechanism.motion]
            lags = [
                (snapshot.values[name] - evaluate(mechanism.time_functions[name], snapshot.values))
                / self.engine.size_of(q)
                for q, name in zip(mechanism.motion, names, strict=True)
            ]
            errors = (ours - theirs[: len(ours)]) * weights[: len(ours)]
            scale = abs(theirs * weights).max() + speed**level + 1e-6
            yield abs(np.r_[errors, gaps / self.length, lags]).max() / scale

    def _but_for_turns(self, gaps: Array) -> Array:
        """A gear's equation holds an arctangent here, which forgets whole turns of its line."""
        gaps = gaps.copy()
        for index, equation in enumerate(self.mechanism.constraint_equations):
            if isinstance(equation, Gear):
                first, second = map(self.wheels.radius, equation.between)
                lap = math.tau * (first - second if equation.internal else first + second)
                gaps[index] = math.remainder(gaps[index], lap or math.inf)
        return gaps

    def _contacts(self, snapshot: Snapshot) -> Iterator[RoughContact]:
        for name, force in snapshot.frictions.items():
            joint, slip = self.engine.model.rough[name], self._slip(name)
            normal = abs(Readings(self.mechanism).size(Normal(subject=name))(snapshot))
            limits = (self.wheels.number(mu) * normal for mu in (joint.friction, joint.holding))
            gain = rate(slip, self.mechanism.coordinates)
            yield RoughContact(
                force or 0.0, *limits, *(evaluate(v, snapshot.values) for v in (slip, gain))
            )

    def _check_friction(self, snapshot: Snapshot) -> Check:
        return check_coulomb(self._contacts(snapshot.admissible()), self._creep(snapshot))
