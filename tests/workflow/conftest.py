import pytest
from courses import BLOCK, write


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture
def course(empty, monkeypatch):
    """With one problem, and on one core: forking a test's process costs more than it saves."""
    monkeypatch.setattr("mechsolve.pipeline.workers.cores", lambda: 1)
    write("problems/block.toml", BLOCK)
