"""The one search for equilibria. Each route supplies its forces through `Statics`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.algebra.sums import Sum, exact
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import LinearModel
from mechsolve.derive.nominal import Nominal
from mechsolve.derive.stability import Stability, Verdict
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.system import System
from mechsolve.numerics.eigen import Array, Probe
from mechsolve.simulate.modes import Vibration

ABOUT = ("linearize", "about")
LONGEST_STEP = 0.3  # of Newton's method, in radians, so that it does not leap past a nearer root
RUNGS = np.arange(1, 13) / 4  # the distances from the guess at which one freedom is tried
FEW_STARTS = 6
UNJUDGED = Stability(Verdict.OPEN)

# From the time and the departures of the free coordinates and their rates, to M and b in
# M q'' + b = 0. Dry friction at rest is left out.
Driven = Callable[[float, Array, Array], tuple[Array, Array]]


@dataclass(frozen=True)
class Equilibrium:
    free: list[Symbol]  # the coordinates of the linear equations
    position: dict[Symbol, float]  # of every coordinate that is not prescribed
    nominal: Nominal
    vibration: Vibration  # with made-up values where parameters are mere symbols
    model: LinearModel | None = None  # the formulae, if the equations of motion have any
    ratios: Mapping[Symbol, Array] | None = None  # in a loop, δq of each dependent coordinate
    stability: Stability = UNJUDGED

    @property
    def state(self) -> dict[Symbol, Sum]:
        """The steady value of every variable, as a formula where it has one."""
        numbers = {q: exact(value) for q, value in self.position.items()}
        return self.nominal.held | numbers | (self.model.point if self.model else {})


class Trial(Protocol):
    """A position of the free coordinates, and the forces that it would take to hold it."""

    @property
    def position(self) -> Array: ...

    @property
    def force(self) -> Array: ...

    @property
    def stiffness(self) -> Array: ...

    @property
    def size(self) -> float:
        """Of the terms in the forces, as work done over the scales of the coordinates."""

    @property
    def balanced(self) -> bool: ...

    def probe(self, shapes: Array) -> tuple[Array, Array]:
        """Gives a soft spring's force, where the stiffness has lost it beside a stiff one."""


class Statics(Protocol):
    """A system in its nominal motion."""

    equations: Governing | None
    nominal: Nominal
    free: list[Symbol]
    guess: Array
    scales: Array  # what makes each free coordinate a pure number
    precision: float  # of a stiffness, relative
    starts: int  # for the search, besides the guess
    timed: list[Sum]  # the forces that have t written in them
    rough: bool  # dry friction is left out

    @property
    def system(self) -> System: ...

    def at(self, position: Array, near: Any) -> Trial | None:
        """None if there is no such pose. Loops are closed as they are in the trial `near`."""

    def linearized(self, trial: Any) -> Equilibrium: ...

    def driven(self, about: Equilibrium, share: float, changes: Mapping[Symbol, Sum]) -> Driven:
        """The full equations, with this share of all that varies about the nominal motion.

        `changes` are put into the laws of time, to drive the system at another frequency.
        """

    def sticks(self, about: Equilibrium, times: Array) -> bool:
        """Whether dry friction holds every coordinate still, at each of these times."""


def equilibria(statics: Statics) -> list[Trial]:
    """Nearest first, by Newton's method from the guess and from points around it."""
    first = statics.at(statics.guess, None)
    roots = _roots(statics, [first, *_starts(statics, first, statics.starts)])
    if not roots and not statics.starts:
        roots = _roots(statics, list(_starts(statics, first, FEW_STARTS)))
    if not roots:
        raise Fault(
            "there is no equilibrium near the guess in `about`",
            "give a closer guess, and check that something balances every weight and steady force",
            ABOUT,
        )

    def distance(root: Trial) -> float:
        return round(float(np.linalg.norm((root.position - statics.guess) / statics.scales)), 7)

    turns, distinct = _turns(statics), list[Trial]()
    for root in sorted(roots, key=distance):
        gaps = ((root.position - other.position) / statics.scales for other in distinct)
        if all(abs(np.where(turns, np.sin(gap / 2), gap)).max() > 1e-4 for gap in gaps):
            distinct.append(_principal(statics, root) if distinct else root)
    return distinct


def within_a_turn(statics: Statics, root: Trial, other: Trial) -> bool:
    """A spring or a controller can balance a joint many turns away, which nobody means."""
    return bool((abs(root.position - other.position)[_turns(statics)] < 2 * np.pi).all())


def without_rounding(value: float) -> float:
    return 0.0 if abs(value) < 1e-12 else value


def _turns(statics: Statics) -> Any:
    return np.array([statics.system.coordinates[q] == dim.ANGLE for q in statics.free])


def _starts(statics: Statics, first: Trial | None, count: int) -> Iterator[Trial | None]:
    if not count:
        return
    if len(statics.free) == 1:
        yield from (start for way in (1, -1) for start in _crossings(statics, first, way))
        return
    # A coordinate on which no force depends is left where it is.
    felt = np.ones(len(statics.free), bool)
    if general := statics.at(statics.guess + 0.037 * statics.scales * _uneven(statics), first):
        slopes = abs(general.stiffness * np.outer(statics.scales, statics.scales)).max(axis=0)
        felt = slopes > statics.precision * slopes.max()
    offsets = np.random.default_rng(0).uniform(-1, 1, (count, len(felt))) * statics.scales * felt
    for offset in offsets * np.linspace(0.2, 3, count)[:, None]:
        yield statics.at(statics.guess + offset, first)


def _uneven(statics: Statics) -> Array:
    return np.linspace(1, 2, len(statics.free))


def _crossings(statics: Statics, first: Trial | None, way: int) -> Iterator[Trial]:
    """Walk from the guess to wherever the force or its slope changes sign, and to the end."""
    walk = [first] if first else []
    for rung in RUNGS:
        position = statics.guess + way * rung * statics.scales
        if trial := statics.at(position, walk[-1] if walk else None):
            walk.append(trial)
    for before, after in pairwise(walk):
        slopes = before.stiffness.item() * after.stiffness.item()
        if before.force.item() * after.force.item() <= 0 or slopes < 0:
            yield from (before, after)
    yield from walk[:1] + walk[-1:]


def _roots(statics: Statics, starts: list[Trial | None]) -> list[Trial]:
    roots = []
    for start in {id(start): start for start in starts if start}.values():
        try:
            root = _newton(statics, start)
        except (*UNDEFINED, np.linalg.LinAlgError):
            continue
        if root and abs(root.position / statics.scales).max() < 1e6:
            roots.append(_snapped(statics, root))
    return roots


def _newton(statics: Statics, here: Trial) -> Trial | None:
    """Its steps are the shortest that fit, so a coordinate on which no force depends stays put."""
    scales, exact = statics.scales, statics.precision < 1e-12
    # Only formulae can be followed over any distance at once.
    limited = _turns(statics) | (not exact)
    last, stiffest = np.inf, abs(here.stiffness * np.outer(scales, scales)).max()
    if stiffest <= statics.precision * here.size and here.balanced:
        return here  # a neutral position, from which steps would follow only rounding
    for _ in range(200 if exact else 60):
        scaled = here.stiffness * np.outer(scales, scales)
        step, _, rank, _ = np.linalg.lstsq(scaled, -here.force * scales, rcond=statics.precision)
        if rank < len(scales):
            soft = np.linalg.svd(scaled)[2][rank:].T * scales[:, None]
            step += _soft_step(here.probe, soft, here.force) / scales
        longest = abs(step).max()
        if last <= longest < 1e-2 and here.balanced:
            break  # the steps have stopped shrinking, so they follow only rounding
        last = longest
        step *= scales / max(1, abs(step[limited]).max(initial=0) / LONGEST_STEP)
        tries = (statics.at(here.position + step / 4**k, here) for k in range(3))
        if (moved := next(filter(None, tries), None)) is None:
            return None
        here = moved
        if longest < max(statics.precision / 100, 1e-14):
            break
    return here if here.balanced else None


def _soft_step(probe: Probe, soft: Array, force: Array) -> Array:
    """Newton's step in the directions that are too soft to show in K. A free one stays put."""
    if (abs(force @ soft) <= 1e-13 * np.linalg.norm(force) * np.linalg.norm(soft, axis=0)).all():
        return np.zeros(len(force))
    restoring, doubts = probe(soft)
    left, slopes, right = np.linalg.svd(soft.T @ restoring)
    firm = slopes > doubts.sum()
    return -soft @ right[firm].T @ (force @ soft @ left[:, firm] / slopes[firm])


def _snapped(statics: Statics, root: Trial) -> Trial:
    """Newton's method stops short of a multiple root, where the stiffness is really zero."""
    plain = np.where(_turns(statics), np.round(root.position / (np.pi / 2)) * np.pi / 2, 0.0)
    gaps = abs(root.position - plain) / statics.scales
    if not ((gaps > 1e-12) & (gaps < 1e-4)).any():
        return root
    other = statics.at(np.where(gaps < 1e-4, plain, root.position), root)
    left = max(abs(root.force * statics.scales).max(), 1e-15 * root.size)
    fits = other and other.balanced and abs(other.force * statics.scales).max() <= left
    return other if other and fits else root


def _principal(statics: Statics, root: Trial) -> Trial:
    """With its principal angles, if a whole turn changes nothing."""
    wrapped = np.pi - (np.pi - root.position + 1e-9) % (2 * np.pi) + 1e-9
    wanted = np.where(_turns(statics), wrapped, root.position)
    if np.allclose(wanted, root.position):
        return root
    again = _roots(statics, [statics.at(wanted, root)])
    return again[0] if again and np.allclose(again[0].position, wanted) else root
