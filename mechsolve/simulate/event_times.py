"""When the next event of a file comes."""

from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.derive.events.effects import awaited
from mechsolve.derive.events.state import State, start_formulae
from mechsolve.derive.measures import ByFreeBodies
from mechsolve.model.asked.base import size
from mechsolve.model.events import Event, Impact
from mechsolve.model.faults import Fault, located
from mechsolve.model.questions import Reaches
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.events import Signal, first_zero
from mechsolve.simulate.letting_go import ContactStage
from mechsolve.simulate.trajectory import Trajectory


def state_of(stage: ContactStage, instant: Any, time: float) -> State:
    mechanism = stage.mechanism
    values = mechanism.values | stage.state(instant) | {TIME: time}
    values |= {name: evaluate(own.definition, values) for name, own in mechanism.inputs.items()}
    is_exact = stage.is_exact and not time
    return State(mechanism, values, start_formulae(mechanism) if is_exact else None)


def is_due(stage: ContactStage, event: Event) -> bool:
    """At the start of the stage in which it becomes the next."""
    if (time := _given_time(stage, event)) is not None:
        if time < stage.time * (1 - 1e-9):
            message = f"this event is at t = {time:.4g} s, before the one that it follows"
            raise Fault(message, "list the events in the order of time", event.path)
        return time <= stage.time * (1 + 1e-9)
    if event.when:
        return False
    last, action = stage.past[-1][0].action if stage.past else None, event.action
    again = isinstance(last, Impact) and isinstance(action, Impact)
    again = again and {*last.between} == {*action.between}  # type: ignore[union-attr]
    return awaited(state_of(stage, stage.first_instant(), stage.time), event, again) is None


def _given_time(stage: ContactStage, event: Event) -> float | None:
    values = stage.mechanism.values
    if event.delay is not None:
        return (stage.past[-1][1] if stage.past else 0.0) + evaluate(event.delay, values)
    if event.when and event.when.variable == TIME:
        return evaluate(event.when.setting.value, values)
    return None


def time_of(stage: ContactStage, event: Event, part: Trajectory) -> float | None:
    """Within the part of a motion that is this stage."""
    when = event.when
    if (time := _given_time(stage, event)) is not None:
        return time if time <= part.duration else None
    if when and when.falling and any(own.name == when.quantity.subject for own in stage.freed):
        return part.since
    with located((*event.path, "when")):
        if when:
            signal = _signal(stage, when)
        else:
            gap = awaited(state_of(stage, stage.first_instant(), stage.time), event, True)
            observe = stage.dynamics.observer([gap]) if gap is not None else None
            signal = observe and (lambda instant: observe(instant)[0])
    time = 0.0
    for _ in range(when.occurrence if when else 1):
        if signal is None or (time := first_zero(part, signal, after=time or 0.0)) is None:
            return None
    return time


def _signal(stage: ContactStage, when: Reaches) -> Signal | None:
    """None if this stage lacks a coordinate of it."""
    mechanism, system = stage.mechanism, None
    if isinstance(stage.dynamics, Dynamics):
        system = ByFreeBodies(stage.dynamics.derivation)
    else:
        from mechsolve.simulate.partitioned.readings import Readings

        readings = Readings(mechanism)
    sought = size(when.quantity.formula(system or readings)) - when.setting.value
    stated = when.setting.value.symbols | getattr(when.quantity.subject, "symbols", frozenset())
    if not stated <= {*mechanism.variables, *mechanism.parameters}:
        return None
    if system is None:
        return readings.signal(sought)
    observe = stage.dynamics.observer([sought])
    return lambda instant: observe(instant)[0]
