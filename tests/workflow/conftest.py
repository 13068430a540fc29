from concurrent.futures import Future

import pytest
from courses import BLOCK, write

from mechsolve.pipeline import workers


class InThisProcess:
    """Stands in for the pool of workers, which would import and compile everything anew."""

    def schedule(self, work, arguments, timeout):
        future = Future()
        future.set_result(work(*arguments))
        return future


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.setattr(workers.pool, "of_size", lambda _: InThisProcess())


@pytest.fixture
def course(empty):
    """With one problem."""
    write("problems/block.toml", BLOCK)


@pytest.fixture
def real_workers(empty, monkeypatch):
    monkeypatch.delattr(workers.pool, "of_size")
    yield
    workers.pool.stop()
