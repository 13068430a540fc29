"""The mechanism with its inputs held: static preloads, equilibrium and the linear equations."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import rate_not_steady
from mechsolve.derive.nominal import Dependence, Nominal, at_rest, nominal_motion, scaled_in_time
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Element
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Linearization, Setting
from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.equilibrium import (
    ABOUT,
    LONGEST_STEP,
    Driven,
    Equilibrium,
    Trial,
    without_rounding,
)
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.partitioned.differences import (
    PRECISION,
    central_slopes,
    differ,
    extrapolated,
    has_switches,
    largest_load,
    nudged,
    probed,
    reduced_mass,
    unbalanced,
)
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.snapshot import Snapshot

MOST_REFINED = 8  # freedoms, up to which each entry of K is extrapolated
STARTS, MOST_SEARCHED = 8, 2  # further equilibria are sought with up to so many freedoms


def _timed(element: Element) -> dict[str, Sum]:
    return {key: value for key, value in element if isinstance(value, Sum) and value.has([TIME])}


def _resting(mechanism: Mechanism, nominal: Nominal) -> list[str]:
    """The bodies with a rough joint that does not slide in the nominal motion."""
    return [
        name
        for name, body in mechanism.bodies.items()
        if isinstance(body.joint, Rough)
        and body.joint.friction
        and not body.joint.slip(body.shape).subs(nominal.held)
    ]


def _with_laws(
    mechanism: Mechanism, nominal: Nominal, share: float, changes: Mapping[Symbol, Sum]
) -> Mechanism:
    laws = nominal.scaled(share, changes)
    forces = (
        force.model_copy(
            update={k: scaled_in_time(value, share, changes) for k, value in _timed(force).items()}
        )
        for force in mechanism.forces
    )
    return replace(
        mechanism,
        inputs={name: i._replace(definition=laws[name]) for name, i in mechanism.inputs.items()},
        motion={q: laws[q] for q in mechanism.motion},
        forces=tuple(forces),
    )


def _smooth(mechanism: Mechanism, nominal: Nominal) -> Mechanism:
    bodies = dict(mechanism.bodies)
    for name in _resting(mechanism, nominal):
        joint = bodies[name].joint.model_copy(update={"friction": None, "static_friction": None})
        bodies[name] = replace(bodies[name], joint=joint)
    return replace(mechanism, bodies=bodies)


def held(mechanism: Mechanism) -> Mechanism:
    """At rest and without friction, with every input and coordinate at 0."""
    nominal = at_rest(mechanism, mechanism.motion)
    return replace(_smooth(_with_laws(mechanism, nominal, 0, {}), nominal), initial={})


def with_preloads(mechanism: Mechanism) -> Mechanism:
    """Where statics alone cannot share the load out, the springs sag together from slack."""
    if not mechanism.static:
        return mechanism
    slack = mechanism.values | dict.fromkeys(mechanism.static, 0.0)
    engine = Engine(held(mechanism), slack)
    model, start = engine.model, engine.start
    springs = {
        name: model.loads.springs[index]
        for index, force in enumerate(mechanism.forces)
        for name in mechanism.static
        if index in model.loads.springs
        and getattr(force, "stretch", getattr(force, "twist", ZERO)).has([name])
    }
    outputs = [part for spring in springs.values() for part in spring]
    read = model.jacobian(outputs, model.variables, model.frames.time, model.variables)
    values, slopes = read(0.0, start.pose.q.tolist())
    shapes = start.pose.tangent[:, :-2] / engine.system.weights[start.kinematics.independent]
    roots, levers, loads = (
        np.sqrt(values[1::2]),
        slopes[::2] @ shapes,
        start.response.forces @ shapes,
    )
    # The least energy that carries the loads: each unknown is √k times a stretch.
    scaled = np.linalg.lstsq(levers.T * roots, loads, rcond=1e-10)[0]
    left = abs(levers.T @ (roots * scaled) - loads).max(initial=0)
    if len(springs) < len(mechanism.static) or left > 1e-8 * abs(loads).max(initial=0):
        raise Fault(
            'no "static" stretch of these springs holds the system at rest with every coordinate 0',
            'mark every spring that carries weight "static", or give the stretches; '
            "a nonlinear spring needs its stretch given",
            ("forces",),
        )
    found = {
        name: replace(mechanism.parameters[name], value=float(value))
        for name, value in zip(springs, scaled / roots, strict=True)
    }
    return replace(mechanism, parameters={**mechanism.parameters, **found})


@dataclass(frozen=True)
class _Trial:
    engine: Engine
    snapshot: Snapshot
    scales: Array

    @cached_property
    def position(self) -> Array:
        return np.array([self.snapshot.values[q] for q in self.engine.mechanism.independent])

    @cached_property
    def force(self) -> Array:
        return -unbalanced(self.engine, self.snapshot)

    @cached_property
    def stiffness(self) -> Array:
        return -central_slopes(self.engine, self.snapshot, lambda q: q, self.scales)

    @property
    def size(self) -> float:
        stiffest = abs(self.stiffness * np.outer(self.scales, self.scales)).max()
        return largest_load(self.engine, self.snapshot) + stiffest / 100

    @property
    def balanced(self) -> bool:
        return bool(abs(self.force * self.scales).max() <= PRECISION * self.size)

    def probe(self, shapes: Array) -> tuple[Array, Array]:
        return probed(self.engine, self.snapshot, self.stiffness, self.scales, shapes)

    @property
    def is_stiff(self) -> bool:
        """Whether the loads are slight beside the stiffness of some spring."""
        return largest_load(self.engine, self.snapshot) < 1e-4 * self.size


class EngineStatics:
    """In the independent coordinates of the joints. The derivatives are central differences."""

    precision = PRECISION
    equations: Governing | None = None

    def __init__(
        self, mechanism: Mechanism, request: Linearization, values: Mapping[Symbol, float]
    ) -> None:
        self.system = self.mechanism = mechanism
        self.free, self.values = list(mechanism.independent), values
        guesses = {q: s for q, s in mechanism.initial.items() if q in mechanism.dependent}
        self._guessed = replace(mechanism, initial=guesses | request.about)
        motion = partial(nominal_motion, mechanism, mechanism.time_functions, self.free, request)
        self._still = motion(lambda q, path: Dependence.NONE)
        self.nominal = motion(self._dependence)
        self.engine = self._engine(self.nominal)
        self.scales = np.array([self.engine.size_of(q) for q in self.free])
        self.guess = np.array([self.engine.start.values[q] for q in self.free])
        self.starts = STARTS if len(self.free) <= MOST_SEARCHED else 0
        self.timed = [value for force in mechanism.forces for value in _timed(force).values()]
        self.rough = any(
            q not in mechanism.motion
            for name in _resting(mechanism, self.nominal)
            for q, _ in mechanism.bodies[name].joint.freedoms()
        )

    def _engine(self, nominal: Nominal) -> Engine:
        steady = _with_laws(self._guessed, nominal, 0, {})
        try:
            return Engine(_smooth(steady, nominal), self.values)
        except Fault as fault:
            message = f"with the guesses of [linearize], {fault.message}"
            raise Fault(message, "give `about` a pose that the system can take", ABOUT) from None

    def _dependence(self, q: Symbol, path: Sum) -> Dependence:
        """Let this coordinate alone run on, and compare the forces in a general state."""
        places = {name: own.at_zero([TIME]) for name, own in self._still.paths.items()}
        engine = self._engine(replace(self._still, paths=places | {q: path}))
        speed, gain = (abs(evaluate(self._still.held[s], self.values)) for s in (dot(q), ddot(q)))
        reach = 0.2 * engine.size_of(q)
        if not (speed or gain):
            return Dependence.NONE
        later = min(reach / speed if speed else np.inf, (reach / gain) ** 0.5 if gain else np.inf)
        changes = {p: 0.01 * (1 + k / 7) * engine.size_of(p) for k, p in enumerate(self.free)}
        try:
            now, then = (nudged(engine, engine.start, changes, time) for time in (0.0, later))
        except Fault:
            return Dependence.OTHER
        return Dependence.OTHER if differ(engine, now, then) else Dependence.NONE

    def at(self, position: Array, near: Any) -> Trial | None:
        here = near.snapshot if near else self.engine.start
        whole = position - [here.values[q] for q in self.free]
        steps = int(abs(whole / self.scales).max() / LONGEST_STEP - 1e-9) + 1
        steps = steps if self.mechanism.constraints else 1
        try:
            for _ in range(steps if whole.any() else 0):
                changes = dict(zip(self.free, (whole / steps).tolist(), strict=True))
                here = nudged(self.engine, here, changes)
            trial = _Trial(self.engine, here, self.scales)
            # Beside a limit of a loop there is no room for the differences.
            return trial if not self.mechanism.constraints or trial.stiffness.size else None
        except Fault:
            return None

    def linearized(self, trial: Any) -> Equilibrium:
        engine, here, sizes, stiffness = self.engine, trial.snapshot, self.scales, trial.stiffness
        for q in (q for q in self.free if self.nominal.held[dot(q)]):
            if differ(engine, here, nudged(engine, here, {q: 0.2 * engine.size_of(q)})):
                raise rate_not_steady(q)
        damping = -central_slopes(engine, here, dot, sizes, settled=True)
        square = np.outer(sizes, sizes)
        if has_switches(self.mechanism):
            stiffness = -central_slopes(engine, here, lambda q: q, sizes, settled=True)
        elif len(sizes) <= MOST_REFINED:
            stiffness = extrapolated(engine, here, stiffness, sizes)
        # What is left of the differences' rounding must not pass for a stiffness or a damping.
        stiffest = abs(stiffness * square).max(axis=0)
        floor = largest_load(engine, here) + np.maximum.outer(stiffest, stiffest) / 100
        floor += 1e-7 * stiffest.max()
        stiffness = np.where(abs(stiffness) * square > PRECISION * floor, stiffness, 0.0)
        # A change of rate leaves the springs as they are, so a stiff one hides no damper.
        noise = PRECISION * (largest_load(engine, here) + abs(damping * square).max() / 100)
        noise += 1e-13 * abs(trial.stiffness * square).max()
        damping = np.where(abs(damping) * square > noise, damping, 0.0)
        probe = partial(probed, engine, here, stiffness, sizes)
        values = {name: here.values[name] for name in self.mechanism.parameters}
        mass = reduced_mass(engine, here)
        mass[abs(mass) < 1e-14 * np.sqrt(np.outer(mass.diagonal(), mass.diagonal()))] = 0
        numbers = Vibration(values, mass, damping, stiffness, PRECISION, probe)
        moving = (q for q in engine.joints if q not in self.mechanism.motion)
        position = {q: without_rounding(here.values[q]) for q in moving}
        return Equilibrium(self.free, position, self.nominal, numbers)

    def _state(self, about: Equilibrium) -> dict[Symbol, float]:
        rates = {dot(q): evaluate(self.nominal.held[dot(q)], self.values) for q in about.position}
        return about.position | rates

    def _posed(self, about: Equilibrium, share: float, changes: Mapping[Symbol, Sum]) -> Mechanism:
        initial = {name: Setting(exact(value)) for name, value in self._state(about).items()}
        return replace(_with_laws(self.mechanism, about.nominal, share, changes), initial=initial)

    def driven(self, about: Equilibrium, share: float, changes: Mapping[Symbol, Sum]) -> Driven:
        engine = Engine(_smooth(self._posed(about, share, changes), self.nominal), self.values)
        names = [*self.free, *map(dot, self.free)]

        def equations(time: float, shift: Array, rates: Array) -> tuple[Array, Array]:
            moves = dict(zip(names, [*shift.tolist(), *rates.tolist()], strict=True))
            here = nudged(engine, engine.start, moves, time)
            mass = reduced_mass(engine, here)
            return mass, -mass @ [here.values[ddot(q)] for q in self.free]

        return equations

    def relations(self, about: Equilibrium) -> dict[Symbol, Sum]:
        """The dependent coordinates and their rates, to first order about the equilibrium."""
        posed, there = _smooth(self._posed(about, 0, {}), self.nominal), about.state
        rest, moving = Engine(posed, self.values), {}
        for q in self.free:
            moving[q] = nudged(rest, rest.start, {dot(q): 1.0})
        for q, law in posed.motion.items():
            faster = replace(posed, motion={**posed.motion, q: law + TIME})
            moving[q] = Engine(faster, self.values).start
        found: dict[Symbol, Sum] = {}
        for own in self.mechanism.dependent:
            place, rate = there[own], exact(rest.start.values[dot(own)])
            for q, here in moving.items():
                ratio = exact(here.values[dot(own)] - rest.start.values[dot(own)])
                place += ratio * (Sum.of(q) - there[q])
                rate += ratio * (Sum.of(dot(q)) - there[dot(q)])
            found |= {own: place, dot(own): rate}
        return found

    def sticks(self, about: Equilibrium, times: Array) -> bool:
        engine = Engine(self._posed(about, 1, {}), self.values)
        states = (nudged(engine, engine.start, {}, time) for time in times.tolist())
        return all(
            abs(unbalanced(engine, here) * self.scales).max() <= 1e-10 * largest_load(engine, here)
            for here in states
        )
