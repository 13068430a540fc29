"""Ctrl-C, a kill and the time limit stop the work wherever it is, and are called what they are."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from courses import BLOCK, ENVIRONMENT, heeding_ctrl_c, run, stand_in_for_tex, started, write
from support import library_file

from mechsolve import api
from mechsolve.numerics.partitioning.integration import Equations
from mechsolve.pipeline import jobs, workers

STATUSES = {signal.SIGINT: 130, signal.SIGTERM: 143, signal.SIGKILL: -9}
forked = pytest.mark.skipif(
    sys.platform != "linux" or sys.version_info >= (3, 14), reason="workers must inherit a patch"
)
STUCK = """\
import itertools
from mechsolve.cli import app
from mechsolve.pipeline import jobs

def stuck(source):
    print("solving", flush=True)
    sum(itertools.repeat(1, 10**11))  # one compiled call, of minutes

jobs.check_source = jobs.check_quickly = stuck
app()
"""


@forked
@pytest.mark.parametrize("stop", STATUSES)
def test_no_worker_outlives_the_command(course, stop):
    with heeding_ctrl_c():
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        check = subprocess.Popen([sys.executable, "-c", STUCK, "check"], env=ENVIRONMENT, **streams)
    assert check.stdout.readline() == "solving\n"

    check.send_signal(stop)

    # The output ends only when the worker, which shares it, has ended too.
    said = check.communicate(timeout=60)[0]
    assert said == ("Interrupted.\n" if stop == signal.SIGINT else "")
    assert check.returncode == STATUSES[stop]


@pytest.mark.parametrize("stop", STATUSES)
def test_no_tex_outlives_the_build(course, monkeypatch, stop):
    run("build --no-pdf")
    os.mkfifo("alive")
    stand_in_for_tex(monkeypatch, f"sleep 100 > {Path.cwd()}/alive; touch {Path.cwd()}/finished")
    with started("build") as build, open("alive") as alive:
        build.send_signal(stop)

        assert alive.read() == "" and "TeX failed" not in build.stdout.read()
    assert build.returncode == STATUSES[stop] and not Path("finished").exists()


@forked
def test_the_time_limit_stops_a_compiled_call_and_the_rest_goes_on(
    course, real_workers, monkeypatch
):
    def solve(source):
        if source.file.stem == "block":
            sum(range(10**11))
        return jobs.Outcome(source.file, jobs.Status.PUBLISHED, [])

    monkeypatch.setattr(jobs, "check_quickly", solve)
    monkeypatch.setattr(workers, "cores", lambda: 1)
    write("problems/next.toml", BLOCK)
    write("manual.toml", "time_limit = 1")

    said = run("check --json", status=2)

    assert "block.toml:1: error: the problem takes longer than its limit of 1 s" in said
    assert "next.toml" not in said


@forked
def test_a_worker_that_dies_loses_only_its_own_job(course, real_workers, monkeypatch):
    def solve(source):
        if source.file.stem == "block":
            os.kill(os.getpid(), signal.SIGKILL)
        return jobs.Outcome(source.file, jobs.Status.PUBLISHED, [])

    monkeypatch.setattr(jobs, "check_quickly", solve)
    write("problems/next.toml", BLOCK)

    said = run("check", status=4)

    assert "FAILED    block" in said and "was killed" in said and "verified  next" in said


def test_ctrl_c_inside_vode_reaches_the_caller_of_load(monkeypatch):
    rates, calls = Equations.rates, []

    def interrupted(self, time, values):
        calls.append(time)
        if len(calls) == 5:
            signal.raise_signal(signal.SIGINT)
        return rates(self, time, values)

    monkeypatch.setattr(Equations, "rates", interrupted)

    with heeding_ctrl_c(), pytest.raises(KeyboardInterrupt):
        api.load(library_file("andrews-squeezer"))
    assert len(calls) < 50  # of the hundreds that the whole motion takes


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.delattr(os, "sched_getaffinity", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(sys, "platform", "win32")

    assert workers.cores() == 61
