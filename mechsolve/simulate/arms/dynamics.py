"""An arm's accelerations and drives at an instant, with dry friction that sticks."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from sympy import Expr, Symbol

from mechsolve.algebra.numeric import compile_sums, evaluate
from mechsolve.algebra.rates import TIME, ddot, dot, with_rates
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.derive.arms.numbers import sense
from mechsolve.model.drive import Drive
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.coulomb import Friction
from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees.forward import base_state, forward_dynamics
from mechsolve.numerics.trees.recursion import Passes, recurse
from mechsolve.numerics.trees.tree import Array, Tree
from mechsolve.simulate.arms.rig import components, rig_of
from mechsolve.simulate.arms.senses import Senses

# For each free joint with dry friction: the sign of its sliding, or 0 while it sticks.
Modes = Mapping[int, int]


class Instant(NamedTuple):
    """Each list but the last two has an entry for every joint."""

    time: float
    q: list[float]
    rates: list[float]
    accelerations: list[float]
    efforts: list[float]  # given, or needed to drive the joint
    friction: list[float]  # the part of the effort that friction takes
    base: list[float]  # of a free base: position, quaternion, velocity and spin
    base_rates: list[float]


class Loading(NamedTuple):
    """The state and what acts in it. An unknown effort or acceleration is 0 here."""

    time: float
    q: list[float]
    rates: list[float]
    accelerations: list[float]
    efforts: list[float]
    base: list[float]


class ArmDynamics:
    """A state lists the free coordinates, their rates, and the numbers of a free base."""

    def __init__(self, arm: Manipulator, drive: Drive, values: Mapping[Symbol, float]) -> None:
        self.arm, self.drive, self.values = arm, drive, values
        self.rig = rig_of(arm, drive.free_base, values)
        names = list(arm.coordinates)
        self.free = [j for j in arm.independent if names[j] not in drive.motion]
        self.driven = frozenset(arm.independent) - set(self.free)
        free = [names[j] for j in self.free]
        self.size, self.arguments = len(free), [TIME, *free, *map(dot, free)]
        self.dry = [j for j in self.free if self.rig.coulomb[j]]
        self.mu_kinetic: Array = np.ones(len(self.dry))
        self.mu_static: Array = self.mu_kinetic
        self.given_efforts = [drive.efforts.get(q, ZERO).subs(arm.mimics) for q in names]
        self._given = self.compile_given([])
        self._generated: dict[frozenset[int], Callable[..., list[float]]] = {}

    def compile_given(self, jumps: Sequence[Expr]) -> Callable[..., list[float]]:
        """From time, the free joints' state and the values of some steps and signs."""
        arm, drive, names = self.arm, self.drive, list(self.arm.coordinates)
        outputs = [
            *(arm.mimics.get(name, Sum.of(name)) for name in (*names, *map(dot, names))),
            *(Sum.of(ddot(q)) if q in drive.motion else ZERO for q in names),
            *self.given_efforts,
        ]
        arguments = [*self.arguments, *jumps]
        return compile_sums(outputs, arguments, self.values, drive.time_functions(arm))

    @cached_property
    def _senses(self) -> dict[int, Senses]:
        """Of the prescribed joints that have dry friction."""
        laws, simulation = self.drive.time_functions(self.arm), self.drive.simulation
        end = simulation.duration if simulation else 1.0
        return {
            j: Senses(laws[dot(self.arm.links[j].coordinate)], self.values, end)
            for j in sorted(self.driven)
            if self.rig.coulomb[j]
        }

    def _sense(self, joint: int, at: Loading | Instant) -> int:
        found = sense(at.rates[joint])
        if found or joint not in self._senses:
            return found
        return self._senses[joint].at(at.time, at.accelerations[joint])

    def dwelling(self, now: Instant) -> list[int]:
        """The prescribed joints that stand still in dry friction, whose drives are a range."""
        return [j for j in self._senses if not self._sense(j, now)]

    def state(self, given: Mapping[Symbol, float]) -> list[float]:
        free, base = self.drive.free(self.arm), self.drive.free_base
        joints = [given.get(name, 0.0) for name in (*free, *map(dot, free))]
        if base is None:
            return joints
        vectors = (base.com, base.velocity, base.angular_velocity)
        com, *rates = (components(vector, self.values) for vector in vectors)
        return np.concatenate([joints, com, [1, 0, 0, 0], *rates]).tolist()

    def initial_state(self) -> list[float]:
        given = self.drive.initial or {}
        return self.state({name: evaluate(s.value, self.values) for name, s in given.items()})

    def loading(
        self, time: float, state: Sequence[float], given: Callable[..., list[float]] | None = None
    ) -> Loading:
        n, split = len(self.arm.links), 2 * len(self.free)
        found = (given or self._given)(time, *state[:split])
        q, rates, accelerations, efforts = (found[k * n : (k + 1) * n] for k in range(4))
        return Loading(time, q, rates, accelerations, efforts, list(state[split:]))

    def values_at(self, now: Instant) -> dict[Symbol, float]:
        """Every parameter and variable."""
        values = {**self.values, TIME: now.time}
        values |= {name: evaluate(f.definition, values) for name, f in self.arm.inputs.items()}
        states = zip(now.q, now.rates, now.accelerations, strict=True)
        return values | dict(zip(with_rates(self.arm.coordinates), chain(*states), strict=True))

    def with_efforts(self, now: Instant) -> dict[Symbol, float]:
        return self.values_at(now) | dict(zip(self.arm.efforts, now.efforts, strict=True))

    def quick(self, at: Loading, modes: Modes) -> Instant:
        """By the generated function, which is worth its making over many calls."""
        held, given, friction = self._arguments(at, modes)
        if held not in self._generated:
            self._generated[held] = forward_dynamics(self.rig.tree, held)
        found = self._generated[held](*at.q, *at.rates, *given, *at.base)
        return self._instant(at, held, friction, found)

    def worked(self, at: Loading, modes: Modes) -> tuple[Instant, Passes]:
        """With every step of the recursion."""
        held, given, friction = self._arguments(at, modes)
        base = base_state(np.array(at.base)) if at.base else None
        q, rates = np.array(at.q), np.array(at.rates)
        with np.errstate(divide="raise", invalid="raise"):
            passes = recurse(self.rig.tree, q, rates, np.array(given), held, base)
        found = [
            float((passes.efforts if j in held else passes.accelerations)[j])
            for j in range(len(given))
        ]
        base_rates = [0.0] * 7 + passes.Y_dots[-1].tolist() if base else []
        return self._instant(at, held, friction, found + base_rates), passes

    def _arguments(
        self, at: Loading, modes: Modes
    ) -> tuple[frozenset[int], list[float], list[float]]:
        held = self.driven.union(j for j, mode in modes.items() if not mode)
        friction = [
            b * rate + (c and c * (modes[j] if j in modes else self._sense(j, at)))
            for j, (b, c, rate) in enumerate(
                zip(self.rig.viscous, self.rig.coulomb, at.rates, strict=True)
            )
        ]
        net = self._net_efforts(at)
        given = [
            at.accelerations[j] if j in held else net[j] - loss for j, loss in enumerate(friction)
        ]
        return held, given, friction

    def _net_efforts(self, at: Loading) -> list[float]:
        """A leader's includes what is given to its followers."""
        net = list(at.efforts)
        for follower, leader, multiplier, _ in self.rig.tree.mimics:
            net[leader] += multiplier * net[follower]
        return net

    def _instant(
        self, at: Loading, held: frozenset[int], friction: list[float], found: list[float]
    ) -> Instant:
        n, efforts = len(friction), list(at.efforts)
        accelerations, net = found[:n], self._net_efforts(at)
        for j in held:
            accelerations[j] = at.accelerations[j]
            if j in self.driven:
                efforts[j] = found[j] + friction[j] - net[j]
            else:
                friction[j] = net[j] - found[j]
        return Instant(
            at.time, at.q, at.rates, accelerations, efforts, friction, at.base, found[n:]
        )

    def dry_rows(self, at: Loading, solve: Callable[[Loading, Modes], Instant]) -> Array:
        """The free joints' equations as `Friction` takes them, from their response to efforts."""
        limits, n, count = self.rig.coulomb, self.size, len(self.dry)
        sliding, probe = dict.fromkeys(self.dry, 1), max(*map(abs, at.efforts), *limits) or 1.0
        smooth = np.add(at.efforts, [limits[j] if j in sliding else 0 for j in range(len(limits))])
        pushed = [smooth, *(smooth + probe * np.eye(len(limits))[self.free])]
        found = [solve(at._replace(efforts=own.tolist()), sliding).accelerations for own in pushed]
        gains = np.array(found)[:, self.free]
        mass = np.linalg.inv((gains[1:] - gains[0]).T / probe)
        joints = np.eye(n)[[self.free.index(j) for j in self.dry]]
        rows = np.zeros((n + 2 * count, n + count + 1))
        rows[:n] = np.column_stack([mass, joints.T, -mass @ gains[0]])
        rows[n : n + count, -1], rows[n + count :, :n] = [limits[j] for j in self.dry], joints
        return rows

    def modes(self, at: Loading) -> Modes:
        """A joint at rest sticks if its friction suffices, and else slides as it accelerates."""
        found = tuple(sense(at.rates[j]) for j in self.dry)
        if 0 in found:
            rows = self.dry_rows(at, lambda *loaded: self.worked(*loaded)[0])
            found = Friction(rows, self.mu_kinetic).modes(found)
        return dict(zip(self.dry, found, strict=True))

    def fixed_form(self, at: Loading | Instant) -> tuple[Tree, Array, Array]:
        """A tree on a fixed base, its q and its rates: a free base gets six joints of its own."""
        if not at.base:
            return self.rig.tree, np.array(at.q), np.array(at.rates)
        base = base_state(np.array(at.base))
        rates = np.concatenate([at.rates, base.velocity, base.spin])
        return self.rig.tree.on_gimbals(base), np.append(at.q, np.zeros(6)), rates

    def require_inertia(self, at: Loading, path: KeyPath) -> None:
        """Every motion that the free joints and a free base allow must move some mass."""
        tree, q, _ = self.fixed_form(at)
        loose = [j for j in tree.independent if j not in self.driven]
        if not loose:
            return
        motions = tree.coupling[:, [j in loose for j in tree.independent]]
        mass, elsewhere = (
            motions.T @ lagrange.mass_matrix(tree, tree.tied(pose)) @ motions
            for pose in (q, q + np.random.default_rng(0).uniform(size=len(q)))
        )
        scale = np.maximum(mass.diagonal(), elsewhere.diagonal())
        hint = "give a link that it moves a `mass` or an `inertia`, or prescribe it in [motion]"
        if (idle := self._idle(elsewhere, scale, loose)) is not None:
            where = self.arm.links[idle[-1]].path if idle[-1] < len(at.q) else ("free_base",)
            raise Fault(f"{self._named(idle)} has no inertia", hint, where)
        if (idle := self._idle(mass, scale, loose)) is not None:
            message = f"in this position {self._named(idle)} has no inertia"
            raise Fault(message, f"choose another position, or {hint}", path)

    def require_inertia_at(self, position: Mapping[Symbol, float]) -> None:
        q = [position.get(name, 0.0) for name in self.arm.coordinates]
        still = [0.0] * len(q)
        self.require_inertia(Loading(0.0, q, still, still, still, []), ("linearize", "about"))

    @staticmethod
    def _idle(mass: Array, scale: Array, joints: list[int]) -> list[int] | None:
        size = np.sqrt(np.where(scale > 1e-20 * scale.max(), scale, 1))
        inertias, motions = np.linalg.eigh(mass / np.outer(size, size))
        moved = [j for j, part in zip(joints, motions[:, 0], strict=True) if abs(part) > 1e-6]
        return moved if inertias[0] < 1e-12 else None

    def _named(self, joints: list[int]) -> str:
        names = [*map(str, self.arm.coordinates), *["the base"] * 6]
        first, *others = dict.fromkeys(names[j] for j in joints)
        return f"a motion of {', '.join([first, *others])}" + (" together" if others else "")
