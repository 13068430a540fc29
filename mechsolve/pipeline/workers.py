"""Runs jobs in other processes, on every core and each within its time.

Only a process of its own can be stopped inside compiled code, so even a single job gets one.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import Protocol, TypeVar

import pebble

from mechsolve.pipeline.signals import uninterrupted

MOST_ON_WINDOWS = 61  # it can wait on only so many processes
_PR_SET_PDEATHSIG = 1
pebble.CONSTS.sleep_unit = 0.02  # seconds; every command waits about this long as it ends


class Limited(Protocol):
    @property
    def seconds(self) -> float: ...


Job = TypeVar("Job", bound=Limited)
Result = TypeVar("Result")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    count = os.cpu_count() or 1
    return min(count, MOST_ON_WINDOWS) if sys.platform == "win32" else count


class _Pool:
    """Kept until the command ends, since a worker takes a second to import what it needs."""

    def __init__(self) -> None:
        self._pool: pebble.ProcessPool | None = None
        self._size = 0

    def of_size(self, size: int) -> pebble.ProcessPool:
        if self._pool is None or self._size < size or not self._pool.active:
            self.stop()
            self._pool, self._size = pebble.ProcessPool(size, initializer=_follow_parent), size
        return self._pool

    def stop(self) -> None:
        if self._pool is not None:
            with uninterrupted():
                self._pool.stop()
                self._pool.join()
        self._pool = None


pool = _Pool()


def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], died: Callable[[Job, bool], Result]
) -> Iterator[Result]:
    """In the order of the jobs. `died` stands in for one, and is told if its time ran out."""
    if not jobs:
        return
    # The pool's threads and processes inherit this, which leaves Ctrl-C to the main thread.
    with uninterrupted():
        workers = pool.of_size(min(cores(), len(jobs)))
        futures = [workers.schedule(work, [job], timeout=job.seconds) for job in jobs]
    for job, future in zip(jobs, futures, strict=True):
        try:
            yield future.result()
        except (TimeoutError, pebble.ProcessExpired, BrokenExecutor) as error:
            yield died(job, isinstance(error, TimeoutError))


def _follow_parent() -> None:
    """A worker must not outlive its parent, holding its lock."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Python's own handlers and threads would wait for a compiled call to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=end_with_parent, daemon=True).start()
