"""Any route's mechanism at equal steps of time: in one place, or frame by frame."""

from collections.abc import Sequence
from dataclasses import replace

from mechsolve.analyses.page import Page
from mechsolve.document import numbers
from mechsolve.document.plots import SECOND, Curve, Label, Text
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase


def seconds(page: Page, time: float) -> Step:
    return page.alone(numbers.quantity(time, SECOND, trim=True), time, page.given)


def interval(page: Page, times: Sequence[float]) -> Step:
    """The first step of time, which must be that of all the others."""
    first = numbers.quantity(times[1] - times[0], SECOND, trim=True)
    return page.alone(first, (times[-1] - times[0]) / (len(times) - 1), page.given)


def clock(page: Page, time: float) -> Text:
    return seconds(page, time) if time else Phrase("plots.at", time=seconds(page, time))


def overlaid(poses: Sequence[Sequence[Curve]]) -> list[Curve]:
    """Later positions are darker."""
    last = max(len(poses) - 1, 1)
    return [
        replace(curve, shade=0.22 + 0.78 * index / last)
        for index, pose in enumerate(poses)
        for curve in pose
    ]


def time_labels(
    page: Page, times: Sequence[float], tips: Sequence[complex], radius: float = 0.0
) -> list[Label]:
    """Beside each position where there is room, for which the first and the last have priority."""
    order = dict.fromkeys((0, len(times) - 1, *range(len(times))))
    return [Label(clock(page, times[k]), [tips[k]], beyond=radius, optional=True) for k in order]
