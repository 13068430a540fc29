"""Runs jobs on every core, each within its time."""

import _thread
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import NoReturn, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
_ALARM = getattr(signal, "SIGALRM", signal.SIGABRT)


class TooSlow(BaseException):
    """No `except Exception` on the way may swallow it."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises TooSlow inside. Only the main thread can be interrupted."""

    def stop(*_: object) -> NoReturn:
        raise TooSlow

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(_ALARM, stop)
    timer = threading.Timer(seconds, _thread.interrupt_main, [_ALARM])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        signal.signal(_ALARM, earlier)


def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], died: Callable[[Job], Result]
) -> Iterator[Result]:
    """In the order of the jobs. `died` stands in for a job that takes its process down."""
    if len(jobs) < 2 or cores() < 2:
        yield from map(work, jobs)
        return
    done = 0
    while done < len(jobs):
        for result in _until_broken(work, jobs[done:]):
            done += 1
            yield result
        if done < len(jobs):
            # Any of the running jobs may be the cause, so the next one is tried by itself.
            alone = list(_until_broken(work, [jobs[done]]))
            yield alone[0] if alone else died(jobs[done])
            done += 1


def _until_broken(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    others = multiprocessing.active_children()
    with ProcessPoolExecutor(min(cores(), len(jobs)), initializer=_follow_parent) as pool:
        try:
            yield from pool.map(work, jobs)
        except BrokenProcessPool:
            return
        except (Exception, KeyboardInterrupt):
            for worker in multiprocessing.active_children():
                if worker not in others:
                    worker.terminate()
            raise


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle; and a worker must not outlive it, holding its lock."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
