"""Transmission angles, and the lengths that Grashof's rule compares."""

import math
from typing import NamedTuple

import sympy

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.loops.pairs import Circuit, Link, Transmission
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.fields import upper_side
from mechsolve.model.joints import Slider
from mechsolve.model.mechanism import Body
from mechsolve.simulate.loops.rows import Values

EQUAL = 1e-9


def transmission_angle(analysis: Analysis, transmission: Transmission) -> Sum:
    """Between 0 and π. At a right angle all of the coupler's force moves the output."""
    movement, output = analysis.tree.newton_euler.movement, transmission.output
    vertex = movement.position(transmission.vertex)
    coupler = movement.position(transmission.tail) - vertex
    if isinstance(output.source, SlotConstraint):
        arm = _across(analysis, output.source.axis)
    elif isinstance(output.source, Body) and isinstance(output.source.joint, Slider):
        arm = _across(analysis, output.source.joint.axis)
    else:
        assert output.place is not None
        arm = movement.position(output.place) - vertex
    across = Magnitude(coupler.cross(arm).opened().expr)
    return Sum.of(sympy.atan2(across, coupler.dot(arm).opened().expr))


def _across(analysis: Analysis, axis: Sum) -> Vec:
    return Vec.unit(axis).left() * upper_side(evaluate(axis, analysis.linkage.typical))


class Grashof(NamedTuple):
    lengths: dict[Link, float]  # the frame, the input, the coupler and the output
    margin: int  # the sign of p + q − s − l
    kind: str

    @property
    def ordered(self) -> list[Link]:
        return sorted(self.lengths, key=self.lengths.__getitem__)


def grashof(analysis: Analysis, circuit: Circuit, values: Values) -> Grashof:
    """The shortest link turns fully relative to the others if s + l ≤ p + q."""
    movement = analysis.tree.newton_euler.movement
    pins = [movement.position(pair.place).at(values) for pair in circuit.pairs if pair.place]
    lengths = {link: abs(pins[k] - pins[k - 1]) for k, link in enumerate(circuit.links)}
    s, p, q, l = sorted(lengths.values())
    margin = 0 if abs(p + q - s - l) < EQUAL * l else int(math.copysign(1, p + q - s - l))
    frame, driver, coupler, output = lengths.values()
    if margin < 0:
        kind = "triple-rocker"
    elif margin > 0:
        kinds = ("double-crank", "crank-rocker", "double-rocker", "rocker-crank")
        kind = kinds[list(lengths.values()).index(s)]
    elif abs(frame - coupler) + abs(driver - output) < EQUAL * l:
        crossed = abs(pins[0] - pins[1] + pins[2] - pins[3]) > 1e-6 * l
        kind = "crossed parallelogram" if crossed else "parallelogram"
    else:
        kind = "change-point"
    return Grashof(lengths, margin, kind)
