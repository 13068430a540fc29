"""One comparison, and how its two sides are timed."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    beside: str
    ours: float  # seconds
    theirs: float
    target: str
    note: str = ""
    megabytes: float = 0  # of our side alone; if 0, the peak of the whole module is shown


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of the runs, which other programs disturb less than the clock."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
