"""One turn of a steady crank: its stroke, time ratio, torque and transmission angles."""

import math
from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.linkages import in_motion
from mechsolve.analyses.linkages.in_motion import CLOSELY, Extreme, TransmissionRange, extremes
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.linkages.plots import Cyclic, cycle_plot
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.simulation.view import Illustration
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plots import Array, Plot
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.simulate import events
from mechsolve.simulate.loops.formulation import WELL_POSED, LinkageTrajectory
from mechsolve.simulate.partitioned.history import singular_times
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.steps import Domain

NEARLY_ZERO = 8e-4  # rad; so close to a whole turn, the crank's angle is printed as 0
SOUND = 1e-3  # the conditioning above which two methods' torques agree so closely


@dataclass(frozen=True)
class Reached:
    value: Step
    at: Step | None  # the crank's angle


@dataclass(frozen=True)
class Stroke:
    least: Reached
    greatest: Reached
    size: Step
    arcs: list[Step]  # of the crank, for the slow way and the quick; none if they are alike
    time_ratio: Step | None


@dataclass(frozen=True)
class Torque:
    name: Name
    least: Reached
    greatest: Reached
    mean: Step | None  # None if it is zero


@dataclass(frozen=True)
class CycleView(View):
    template = "linkages/cycle"

    crank: Noun
    turns: int
    period: Step
    singular: list[Step]
    output: Name
    is_angle: bool
    revolves: bool
    stroke: Stroke | None
    torque: Torque | None
    transmissions: list[TransmissionRange]
    transmission: Phrase | None  # the same, in a sentence
    plot: Plot
    plot_ref: Reference
    paths: list[Illustration]


@dataclass(frozen=True)
class CycleKey(View):
    template = "linkages/cycle-key"

    is_angle: bool
    stroke: Stroke | None
    torque: Torque | None
    transmissions: list[TransmissionRange]


def view(page: LinkagePage) -> CycleView:
    run, linkage = page.worked.cycle, page.linkage
    assert run is not None
    cycle, output = _Cycle(page, run), in_motion.output_of(page)
    is_angle = not linkage.coordinates[output].length
    angles, *motion = run.history(list(map(Sum.of, (cycle.crank, *with_rates([output])))))
    if is_angle:
        motion[0] = np.unwrap(motion[0])
    for order, history in enumerate(motion[1:], 1):
        history[abs(history) < 1e-10 * abs(motion[0]).max() / run.duration**order] = 0
    curves = [
        Cyclic(page.name(name), page.unit(page.dimension(name)), history)
        for name, history in zip(with_rates([output]), motion, strict=True)
    ]
    torque = None
    if (torques := in_motion.drive_history(page, run, cycle.crank)) is not None:
        mean = _mean(run, torques)
        torque = cycle.torque(torques, mean)
        curves.append(Cyclic(torque.name, page.unit(dim.TORQUE), torques, mean))
    transmissions = in_motion.each_transmission(page, run)
    curves += [Cyclic(*own[:3]) for own in in_motion.transmission_histories(page, run)]
    period = numbers.quantity(run.duration, Unit("s", 1), trim=True)
    return CycleView(
        crank=page.noun(linkage.owners[cycle.crank]),
        turns=cycle.turns,
        period=page.alone(period, cycle.whole / cycle.speed, page.at_start),
        singular=[cycle.crank_angle(time) for time in singular_times(run)],
        output=page.name(output),
        is_angle=is_angle,
        revolves=is_angle and bool(abs(motion[0][-1] - motion[0][0]) > math.tau - 1e-6),
        stroke=cycle.stroke(output, motion[0]),
        torque=torque,
        transmissions=transmissions,
        transmission=in_motion.in_words(transmissions),
        plot=cycle_plot(page.name(cycle.crank), angles, curves),
        plot_ref=Reference(page.label("figure", "cycle")),
        paths=in_motion.paths(page, run, Phrase("linkages.over_the_cycle")),
    )


def key(section: CycleView) -> CycleKey:
    return CycleKey(section.is_angle, section.stroke, section.torque, section.transmissions)


def _mean(run: LinkageTrajectory, history: Array) -> float:
    """Over time, bridging the gaps at singular poses."""
    known = ~np.isnan(history)
    return run.mean(np.interp(run.times, run.times[known], history[known]))


class _Cycle:
    def __init__(self, page: LinkagePage, run: LinkageTrajectory) -> None:
        self.page, self.run, (self.crank,) = page, run, page.linkage.motion
        self.speed = abs(page.values[dot(self.crank)])
        self.turns = round(self.speed * run.duration / math.tau)
        self.whole = math.tau * self.turns
        self.on = Domain.at(page.values, tolerance=CLOSELY)

    def crank_angle(self, time: float) -> Step:
        """Within the cycle. It must be what the prescribed motion gives at that time."""
        page, crank = self.page, self.crank
        angle = (self.run.at(time).values[crank] + NEARLY_ZERO) % self.whole - NEARLY_ZERO
        angle = angle if abs(angle) > NEARLY_ZERO else 0.0
        law = page.values[crank] + page.values[dot(crank)] * time
        name = page.name(crank).meaning(angle + math.remainder(law - angle, self.whole))
        scale = 1.0 if angle else 2 * NEARLY_ZERO / CLOSELY
        return page.step(name, page.quantity(angle, dim.ANGLE), on=self.on, scale=scale)

    def reached(self, extreme: Extreme) -> Reached:
        return Reached(extreme.step, self.crank_angle(extreme.time))

    def stroke(self, q: Symbol, history: Array) -> Stroke | None:
        """None, unless the output goes to and fro."""
        page, run, dimension = self.page, self.run, self.page.linkage.coordinates[q]
        span = float(np.ptp(history))
        if span < 1e-9 or abs(history[-1] - history[0]) > 1e-6 * span:
            return None
        read = events.signal_of(run, Sum.of(q))

        def signal(snapshot: Snapshot) -> float:
            """An angle is kept in the same turn as its history."""
            value, near = read(snapshot), np.interp(snapshot.time, run.times, history)
            turns = 0 if dimension.length else round((near - value) / math.tau)
            return value + turns * math.tau

        low, high = extremes(page, run, signal, signal, dimension)
        size = page.quantity(signal(run.at(high.time)) - signal(run.at(low.time)), dimension)
        ends = high.step.members[0] - low.step.members[0]
        # The plotted samples miss each end by less than one sample's change.
        missed = 2 * abs(np.diff(history)).max()
        page.alone(size, span, self.on, missed / CLOSELY)
        ways = np.sign(np.diff(history))
        once = int((ways != np.roll(ways, 1)).sum()) == 2
        return Stroke(
            self.reached(low),
            self.reached(high),
            page.step(ends, size, on=self.on, scale=2 * abs(history).max()).member(1),
            *(self._time_ratio(low.time, high.time) if once else ([], None)),
        )

    def _time_ratio(self, *times: float) -> tuple[list[Step], Step | None]:
        """The arcs come from the crank's angles, and their ratio must be that of the times."""
        page, crank = self.page, self.crank
        first, second = (self.run.at(time).values[crank] for time in times)
        quick, slow = sorted((abs(second - first), self.whole - abs(second - first)))
        if slow <= 1.005 * quick:
            return [], None
        one = abs(times[1] - times[0])
        longer, shorter = max(one, self.run.duration - one), min(one, self.run.duration - one)
        arcs = [
            page.alone(page.quantity(arc, dim.ANGLE), self.speed * time, self.on)
            for arc, time in ((slow, longer), (quick, shorter))
        ]
        return arcs, page.alone(numbers.number(slow / quick), longer / shorter, self.on)

    def torque(self, history: Array, mean: float) -> Torque:
        """The history is the Cartesian model's; the free bodies give each number again."""
        page, run = self.page, self.run
        drive, size = page.derivation.names.drives[self.crank], float(np.nanmax(abs(history)))
        instants = list(map(run.dynamics.worked, run.instants))
        again = np.array([own.values[drive] for own in instants])
        conditioning = np.array([own.conditioning for own in instants])
        if singular_times(run) or np.isnan(history).any() or conditioning.min() < WELL_POSED:
            # No peak is searched for, since the torque is rounding close to a singular pose.
            again = np.where(np.isnan(history) | (conditioning < SOUND), history, again)
            least, greatest = (
                Reached(self._torque(float(pick(history)), float(pick(again)), size), None)
                for pick in (np.nanmin, np.nanmax)
            )
        else:
            signal = events.signal_of(run, Sum.of(drive))
            ends = extremes(page, run, signal, self._cartesian_torque, dim.TORQUE)
            least, greatest = map(self.reached, ends)
        known, angles = ~np.isnan(again), self.speed * run.times
        bridged = np.interp(angles, angles[known], again[known])
        work = float(np.sum((bridged[1:] + bridged[:-1]) / 2 * np.diff(angles)))
        average = self._torque(mean, work / self.whole, size)
        return Torque(
            page.name(drive), least, greatest, average if abs(mean) > CLOSELY * size else None
        )

    def _cartesian_torque(self, snapshot: Snapshot) -> float:
        torque = snapshot.drives[self.crank]
        return math.nan if torque is None else torque

    def _torque(self, value: float, true: float, size: float) -> Step:
        number = self.page.quantity(value if abs(value) > CLOSELY * size else 0.0, dim.TORQUE)
        return self.page.alone(number, true, self.on, 2 * size)
