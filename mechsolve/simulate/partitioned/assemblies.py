"""Looks for a second assembly of a mechanism whose file gives no guess at all."""

import numpy as np

from mechsolve.model.faults import Fault
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.faults import pose_words

NEAR = 0.5  # radians: an absent guess is 0, which serves if every angle is this near to it
TRIES = 6


def require_one_assembly(engine: Engine) -> None:
    mechanism, taken = engine.mechanism, engine.start.values
    about = mechanism.linearization.about if mechanism.linearization else {}
    angles = [q for q in mechanism.dependent if not mechanism.coordinates[q].length]
    guessed = any(q in mechanism.initial or q in about for q in mechanism.dependent)
    if guessed or not mechanism.has_loops or all(abs(taken[q]) < NEAR for q in angles):
        return
    for guesses in np.random.default_rng(0).uniform(-np.pi, np.pi, (TRIES, len(angles))):
        try:
            other = engine.assembled(dict(zip(angles, guesses.tolist(), strict=True))).values
        except Fault:
            continue
        if differing := [q for q in angles if abs(np.sin((other[q] - taken[q]) / 2)) > 1e-3]:
            raise Fault(
                "no guess picks between the assemblies of the mechanism",
                f"give {differing[0]} a rough value in [initial]; one assembly has "
                + pose_words(mechanism, {q: taken[q] for q in differing}),
                ("constraints",),
            )
