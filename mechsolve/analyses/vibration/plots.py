"""Amplitude, phase and transmissibility against the forcing frequency."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mechsolve.analyses.page import Page
from mechsolve.analyses.vibration.context import RADIANS_PER_SECOND
from mechsolve.document.numbers import DEGREE
from mechsolve.document.plots import Array, Axis, Curve, Panel, Plot, Rule, Stack, Style, Text
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit
from mechsolve.simulate.response import Response

MOST_CURVES = 6  # beyond which three stand for all


def response_plot(page: Page, response: Response) -> Plot:
    return Plot("response", lambda: _response(page, response))


def _response(page: Page, response: Response) -> Stack:
    given, naturals = abs(response.frequency), response.vibration.frequencies
    low, high = min([*naturals, given]) / 6, max([*naturals, given]) * 4
    # An even count of steps in an odd ratio never lands on an undamped resonance.
    sweep = np.geomspace(low * 1.0001, high, 400)
    ratios = [*(sweep / given).tolist(), 1.0]
    sizes = abs(np.array([response.phasors(ratio) for ratio in ratios]).T)
    lags = np.array([response.lags(ratio) for ratio in ratios[:-1]]).T

    def dotted(values: Array, name: Text | None = None, rank: int = 0) -> list[Curve]:
        """The last value is that at the given frequency."""
        dot = Curve(np.array([given]), values[-1:], Style.GIVEN, rank=rank)
        return [Curve(sweep, values[:-1], name=name, rank=rank), dot]

    amplitudes: dict[Unit, list[Curve]] = {}
    phases = []
    free = response.about.free
    shown = list(range(len(free)))
    if len(free) > MOST_CURVES:
        moving = np.flatnonzero(sizes.max(axis=1)).tolist()
        shown = sorted({moving[0], moving[len(moving) // 2], moving[-1]})
    for rank, index in enumerate(shown):
        q = free[index]
        if sizes[index].max():
            unit, name = page.unit(page.system.coordinates[q]), page.name(q)
            amplitudes.setdefault(unit, []).extend(dotted(sizes[index], name, rank))
            phases.append(Curve(sweep, _broken(lags[index]), name=name, rank=rank))
    if len(phases) == 1:
        phases = [replace(phases[0], name=None)]

    x = Axis(None, RADIANS_PER_SECOND, Phrase("plots.forcing_frequency"), True, (low, high))
    resonances = [Rule(natural, Style.RESONANCE, upright=True) for natural in naturals]
    panels = [
        Panel(x, Axis(None, unit, Phrase("plots.amplitude"), True), own, resonances, height=1.05)
        for unit, own in amplitudes.items()
    ]
    lag = Axis(None, DEGREE, Phrase("plots.lag"), ticks=_right_angles(phases))
    panels.append(Panel(x, lag, phases, resonances, height=0.7))
    if response.transmission:
        passed = dotted(np.array([response.transmissibility(ratio) for ratio in ratios]))
        y = Axis(words=Phrase("plots.transmissibility"), logarithmic=True)
        panels.append(Panel(x, y, passed, [Rule(1, Style.DATUM), *resonances], height=1.0))
    return Stack(panels)


def _broken(lags: Array) -> Array:
    """No line joins the two sides of a wrap round the circle."""
    return np.where(abs(np.diff(lags, prepend=lags[0])) > np.radians(200), np.nan, lags)


def _right_angles(phases: Sequence[Curve]) -> list[float]:
    """Those near the lags, and always up to antiphase."""
    lags = np.degrees([curve.y for curve in phases])
    low, high = np.nanmin(lags), max(np.nanmax(lags), 140)
    return np.radians([a for a in range(-90, 271, 90) if low - 54 < a < high + 54]).tolist()
