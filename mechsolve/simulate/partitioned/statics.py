"""The mechanism with its inputs held: static preloads, equilibrium and the linear equations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.switches import switches
from mechsolve.derive.linearization import kink_at_equilibrium, without_time
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Element, Law
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Linearization
from mechsolve.numerics.eigen import entrywise
from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.snapshot import Snapshot

NUDGE = 2e-5  # of a coordinate, in pure numbers, for a derivative
PRECISION = 1e-8  # of such a derivative
_LONGEST_STEP = 0.3
_PATH = ("linearize", "about")


def _timeless(element: Element) -> dict[str, Sum]:
    return {key: without_time(value) for key, value in element if isinstance(value, Sum)}


def held(mechanism: Mechanism, request: Linearization) -> Mechanism:
    """With inputs and prescribed motions steady, without friction, and starting at the guess."""

    def level(name: Symbol) -> Sum:
        return request.hold[name].value if name in request.hold else ZERO

    smooth = {
        name: replace(
            body, joint=body.joint.model_copy(update={"friction": None, "static_friction": None})
        )
        for name, body in mechanism.bodies.items()
    }
    return replace(
        mechanism,
        bodies=smooth,
        inputs={name: i._replace(definition=level(name)) for name, i in mechanism.inputs.items()},
        motion={q: level(q) + level(dot(q)) * TIME for q in mechanism.motion},
        forces=tuple(force.model_copy(update=_timeless(force)) for force in mechanism.forces),
        initial=request.about,
    )


def with_preloads(mechanism: Mechanism) -> Mechanism:
    """Where statics alone cannot share the load out, the springs sag together from slack."""
    if not mechanism.static:
        return mechanism
    slack = mechanism.values | dict.fromkeys(mechanism.static, 0.0)
    engine = Engine(held(mechanism, Linearization({}, {})), slack)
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
class Balance:
    """M q'' + C q' + K q = 0 in the independent coordinates of the joints."""

    engine: Engine  # of the held mechanism
    snapshot: Snapshot
    vibration: Vibration

    @property
    def position(self) -> dict[Symbol, float]:
        mechanism, values = self.engine.mechanism, self.snapshot.values
        free = (q for q in mechanism.coordinates if q not in mechanism.motion)
        return {q: values[q] * (abs(values[q]) > 1e-12) for q in free}

    def nudged(self, changes: Mapping[Symbol, float]) -> Snapshot:
        return _nudged(self.engine, self.snapshot, changes)


def linearise(mechanism: Mechanism, request: Linearization) -> Balance:
    """By Newton's method from the guess; the derivatives are central differences."""
    kept = mechanism.independent
    if not kept:
        hint = "remove [linearize], or a coordinate from [motion]"
        raise Fault("every coordinate is prescribed, so nothing can vibrate", hint, ("linearize",))
    engine = Engine(held(mechanism, request))
    sizes = np.array([engine.size_of(q) for q in kept])
    here = engine.start
    for _ in range(60):
        stiffness, forces = -_slopes(engine, here, lambda q: q, sizes), _unbalanced(engine, here)
        scaled = stiffness * np.outer(sizes, sizes)
        step, _, rank, _ = np.linalg.lstsq(scaled, forces * sizes, rcond=PRECISION)
        if rank < len(kept):
            soft = np.linalg.svd(scaled)[2][rank:].T * sizes[:, None]
            step += _soft_step(engine, here, soft, forces, stiffness, sizes) / sizes
        longest = abs(step).max()
        step *= sizes / max(1, longest / _LONGEST_STEP)
        here = _nudged(engine, here, dict(zip(kept, step.tolist(), strict=True)))
        if longest < 1e-10:
            break
    loads = _acting(engine, here) + abs(scaled).max() / 100
    if longest >= 1e-10 or abs(_unbalanced(engine, here) * sizes).max() > 1e-8 * loads:
        raise Fault(
            "there is no equilibrium near the guess in `about`",
            "inputs are held at 0 unless `hold` gives them a value; check that something "
            "balances every weight and steady force",
            _PATH,
        )
    damping = -_slopes(engine, here, dot, sizes, settled=True)
    if _has_switches(mechanism):
        stiffness = -_slopes(engine, here, lambda q: q, sizes, settled=True)
    mass = _mass(engine, here)
    # What is left of the differences' rounding must not pass for a stiffness or a damping.
    noise = PRECISION * loads / np.outer(sizes, sizes)
    stiffness = np.where(abs(stiffness) > noise, stiffness, 0.0)
    # A change of rate leaves the springs as they are, so a stiff one hides no damper.
    noise = PRECISION * (_acting(engine, here) + abs(damping * np.outer(sizes, sizes)).max() / 100)
    noise += 1e-13 * abs(scaled).max()
    damping = np.where(abs(damping) * np.outer(sizes, sizes) > noise, damping, 0.0)

    probe = partial(_probe, engine, here, stiffness, sizes)
    values = {name: evaluate(Sum.of(name), here.values) for name in mechanism.parameters}
    return Balance(engine, here, Vibration(values, mass, damping, stiffness, PRECISION, probe))


def _nudged(engine: Engine, here: Snapshot, changes: Mapping[Symbol, float]) -> Snapshot:
    free = [q for q in engine.joints if q not in engine.mechanism.motion]
    state = {name: here.values[name] for q in free for name in (q, dot(q))}
    return engine.assembled(state | {name: state[name] + h for name, h in changes.items()})


def _mass(engine: Engine, here: Snapshot) -> Array:
    kept = engine.mechanism.independent
    rows = [engine.joints.index(q) for q in kept]
    rates = engine.joint_tangent(here.pose)[rows, :-1] * [[engine.size_of(q)] for q in kept]
    shapes = here.pose.tangent[:, :-2] @ np.linalg.inv(rates)
    return (shapes.T * engine.system.masses) @ shapes


def _unbalanced(engine: Engine, here: Snapshot) -> Array:
    return _mass(engine, here) @ [here.values[ddot(q)] for q in engine.mechanism.independent]


def _acting(engine: Engine, here: Snapshot) -> float:
    """The largest load, as the work that it does over the size of the mechanism."""
    return float(abs(here.response.forces / engine.system.weights).max())


def _has_switches(mechanism: Mechanism) -> bool:
    laws = (getattr(force, "law", None) for force in mechanism.forces)
    return any(isinstance(law, Law) and switches(law.value, [law.variable]) for law in laws)


def _probe(
    engine: Engine, here: Snapshot, stiffness: Array, sizes: Array, shapes: Array
) -> tuple[Array, Array]:
    """A slow mode hardly strains the stiff springs, so differences along it keep the soft ones."""
    columns = [_restoring(engine, here, shape, sizes) for shape in shapes.T]
    forces, errors = np.transpose(columns, (1, 2, 0))
    doubts = 10 * abs((shapes * errors).sum(axis=0)) + entrywise(stiffness, 1e-15)(shapes)[1]
    reach = abs(shapes.T / sizes).max(axis=1)
    return forces, doubts + PRECISION * _acting(engine, here) * reach**2


def _soft_step(
    engine: Engine, here: Snapshot, soft: Array, forces: Array, stiffness: Array, sizes: Array
) -> Array:
    """Newton's step in the directions that are too soft to show in K. A free one stays put."""
    restoring, doubts = _probe(engine, here, stiffness, sizes, soft)
    left, slopes, right = np.linalg.svd(soft.T @ restoring)
    firm = slopes > doubts.sum()
    return soft @ right[firm].T @ (forces @ soft @ left[:, firm] / slopes[firm])


def _restoring(engine: Engine, here: Snapshot, shape: Array, sizes: Array) -> tuple[Array, Array]:
    """K u by Richardson's extrapolation, and an estimate of its error."""
    kept, slopes = engine.mechanism.independent, []
    for step in NUDGE / abs(shape / sizes).max() * np.array([1, 2, 4]):
        moves = (dict(zip(kept, (shape * h).tolist(), strict=True)) for h in (step, -step))
        ahead, behind = (_unbalanced(engine, _nudged(engine, here, move)) for move in moves)
        slopes.append((behind - ahead) / (2 * step))
    fine, coarse = ((4 * near - far) / 3 for near, far in pairwise(slopes))
    return fine, fine - coarse


def _slopes(
    engine: Engine,
    here: Snapshot,
    order: Callable[[Symbol], Symbol],
    sizes: Array,
    settled: bool = False,
) -> Array:
    """At a `settled` equilibrium, the step shrinks until it holds no kink of a force law."""
    wary, columns = settled and _has_switches(engine.mechanism), []
    for q, size in zip(engine.mechanism.independent, sizes.tolist(), strict=True):
        for step in (NUDGE * size / 10**k for k in range(6)):
            ahead, behind = (
                _unbalanced(engine, _nudged(engine, here, {order(q): h})) for h in (step, -step)
            )
            bend = ahead + behind - 2 * _unbalanced(engine, here) if wary else 0 * ahead
            rounding = 1e-13 * _acting(engine, here)
            if abs(bend * sizes).max() <= 1e-3 * abs((ahead - behind) * sizes).max() + rounding:
                break
        else:
            raise kink_at_equilibrium(order(q))
        columns.append((ahead - behind) / (2 * step))
    return np.column_stack(columns)
