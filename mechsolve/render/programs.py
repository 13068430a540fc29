"""Runs other programs, such as pdflatex, so that none outlives mechsolve."""

import os
import shlex
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# It waits on a pipe from this process, which closes even on SIGKILL, and then ends its group.
_GUARD = ["/bin/sh", "-c", "read line; kill 0"]

stopping = threading.Event()  # set by Ctrl-C, which itself reaches only the main thread


def command_line(words: Sequence[str]) -> str:
    """For the user to type."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


@contextmanager
def started(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """The program is ended when the block is left. On POSIX, so are those that it has started."""
    with _guarded_group() as group:
        options |= {"stdin": subprocess.DEVNULL, "process_group": group}
        with subprocess.Popen(command, **options) as process:
            try:
                yield process
            finally:
                process.terminate()


@contextmanager
def _guarded_group() -> Iterator[int | None]:
    if os.name != "posix":
        yield None
        return
    with subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0) as guard:
        try:
            yield guard.pid
        finally:
            # A worker that was forked meanwhile holds the pipe open, so a line is sent as well.
            guard.communicate(b"\n")


def run(command: Sequence[str], seconds: float, **options: Any) -> tuple[int, str]:
    """The exit status and the error output. Raises TimeoutExpired, or KeyboardInterrupt."""
    deadline = time.monotonic() + seconds
    with started(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options) as process:
        while not stopping.is_set():
            try:
                _, errors = process.communicate(timeout=0.1)
            except subprocess.TimeoutExpired:
                if time.monotonic() > deadline:
                    raise
            else:
                return process.returncode, errors.decode(errors="replace")
    raise KeyboardInterrupt
