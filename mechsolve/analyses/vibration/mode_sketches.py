"""The modes of a mechanism that is solved in numbers: its outlines, over those at rest."""

from collections.abc import Sequence
from dataclasses import replace

from mechsolve.document.plots import Axis, Panel, Plot, Sketches, Style
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Linearization
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.partitioned.differences import nudged
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.simulate.partitioned.statics import EngineStatics

ACROSS = 10.0  # the size of the whole, in the drawer's units: a block with no size is a tenth
SWING, TRAVEL = 0.4, 0.09  # the most that a body turns, in radians, and moves, in sizes of all


def modes_plot(mechanism: Mechanism, about: Equilibrium, frequencies: Sequence[Step]) -> Plot:
    """As many modes as there are `frequencies`, each of which stands in its mode's title."""
    return Plot("modes", lambda: _sketches(mechanism, about, frequencies))


def _sketches(mechanism: Mechanism, about: Equilibrium, frequencies: Sequence[Step]) -> Sketches:
    from mechsolve.figures.true_scale import wireframe
    from mechsolve.figures.true_scale.body_placement import ScalePlacement, size_of

    request = mechanism.linearization or Linearization({}, {})
    engine = EngineStatics(mechanism, request, mechanism.values).engine
    rest = engine.assembled(about.position)
    size = max(abs(size_of(mechanism, rest, list(mechanism.bodies))), engine.system.length)
    placement = ScalePlacement(mechanism, rest, ACROSS / size, fine=0.9)
    at_rest = [
        replace(curve, style=Style.REST)
        for curve in wireframe.wireframe(placement)
        if curve.style is not Style.BOB
    ]
    panels = []
    for number, frequency in enumerate(frequencies, 1):
        pose = _displaced(engine, rest, about.vibration.shapes[number - 1], size)
        curves = [*at_rest, *wireframe.wireframe(placement.moved(pose))]
        title = [Phrase("plots.mode", number=number, frequency=frequency)]
        panels.append(Panel(Axis(), Axis(), [*curves, wireframe.pivots(placement)], title=title))
    return Sketches(panels)


def _displaced(engine: Engine, rest: Snapshot, shape: Array, size: float) -> Snapshot:
    """Far enough to be seen; less far, if the loops would not close."""
    free, bodies = engine.mechanism.independent, engine.mechanism.bodies

    def moved(amplitude: float) -> Snapshot:
        return nudged(engine, rest, dict(zip(free, (amplitude * shape).tolist(), strict=True)))

    slight = 1e-5 / max(abs(part) / engine.size_of(q) for q, part in zip(free, shape, strict=True))
    near, places = moved(slight), [Place(name, point) for name in bodies for point in ("", "com")]
    turn = max(abs(near.angle(name) - rest.angle(name)) for name in bodies)
    travel = max(abs(near.position(place) - rest.position(place)) for place in places)
    amplitude = slight / max(turn / SWING, travel / (TRAVEL * size))
    for share in (1, 1 / 2, 1 / 4, 1 / 8):
        try:
            return moved(share * amplitude)
        except Fault:
            continue
    return near
