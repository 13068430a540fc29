"""Ctrl-C and SIGTERM: when they wait, and what they stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from mechsolve.render import programs

_STOPS = (signal.SIGINT, signal.SIGTERM)


class Terminated(KeyboardInterrupt):
    """By SIGTERM, which tidies up as Ctrl-C does."""


@contextmanager
def stoppable() -> Iterator[None]:
    """Either signal raises KeyboardInterrupt, and ends the programs that other threads wait for."""

    def stop(number: int, _: object) -> NoReturn:
        programs.stopping.set()
        raise KeyboardInterrupt if number == signal.SIGINT else Terminated

    # Not cleared on the way out, when a thread that was just starting may not have seen it.
    programs.stopping.clear()
    earlier = {}
    if threading.current_thread() is threading.main_thread():
        # A shell's background job ignores Ctrl-C, and must go on doing so.
        heeded = [number for number in _STOPS if signal.getsignal(number) != signal.SIG_IGN]
        earlier = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Both signals wait until the block ends."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)
