"""The pose that [figure] asks for, of a mechanism that is solved in numbers."""

from dataclasses import replace

import numpy as np

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import exact
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Setting
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.snapshot import Snapshot

STEPS = 24  # small ones, so that the loops keep their assembly


def posed(engine: Engine) -> Snapshot:
    """It is driven there from the start, in one second."""
    mechanism, here = engine.mechanism, engine.start
    wanted = mechanism.figure.pose
    if not wanted:
        return here
    motion = {
        q: exact(here.values[q]) + exact(wanted.get(q, here.values[q]) - here.values[q]) * TIME
        for q in (*mechanism.independent, *mechanism.motion)
    }
    guesses = {q: Setting(exact(here.values[q])) for q in mechanism.dependent}
    try:
        driven = Engine(replace(mechanism, motion=motion, independent=(), initial=guesses))
        for time in np.linspace(0, 1, STEPS + 1)[1:].tolist():
            here = driven.assembled({q: here.values[q] for q in guesses}, time)
    except Fault:
        message = "the mechanism cannot be moved from its start to this pose"
        raise Fault(message, "choose a pose nearer to the start", ("figure", "pose")) from None
    return here
