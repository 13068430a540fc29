"""A fault in mechsolve itself has status 4, and is never put down to the author's file."""

import numpy as np
import pytest
from courses import BLOCK, run, write
from support import library_file

from mechsolve import api
from mechsolve.pipeline import run as pipeline
from mechsolve.render.document import document, styled


@pytest.fixture
def fault_in(course, monkeypatch):
    monkeypatch.delenv("MECHSOLVE_DEBUG")
    return lambda name: monkeypatch.setattr(f"mechsolve.{name}", lambda *_, **__: 1 / 0)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("spec.source.key_lines", "check"),
        ("pipeline.run.solve", "check --json"),
        ("pipeline.run.solve", "build --no-pdf"),
        ("pipeline.jobs.with_notes", "build --no-pdf"),
        ("pipeline.build.Binder", "build --no-pdf"),
        ("render.exports.functions.state_function", "export problems --as python"),
    ],
)
def test_every_command_owns_up(fault_in, name, command):
    fault_in(name)

    said = run(command, status=4)

    assert "internal error in mechsolve (ZeroDivisionError" in said and "bad input" not in said


def test_a_template_is_not_blamed_for_what_fails_in_the_default_too(empty):
    class Faulty:
        def __iter__(self):
            return 1 / 0

    own = write(
        "templates/sections/variant.tex.j2", '<% include "default/sections/variant.tex.j2" %>'
    )

    with styled(own.parent.parent.absolute(), primes=False), pytest.raises(ZeroDivisionError):
        document("sections/variant", given=Faulty())


def test_the_python_interface_tells_the_two_apart(fault_in):
    with pytest.raises(api.ProblemError) as refusal:
        api.load(write("bad.toml", BLOCK.replace('mass = "m"', 'mass = "mm"')))
    assert not isinstance(refusal.value, api.InternalError)

    fault_in("pipeline.run.solve")
    with pytest.raises(api.InternalError, match="internal error in mechsolve"):
        api.load("problems/block.toml")


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("simulate.dynamics.Dynamics._solved", "yo-yo"),
        ("numerics.partitioning.unrolled.Unrolled.rates", "andrews-squeezer"),
    ],
)
def test_a_slip_in_a_simulation_is_no_undefined_force(fault_in, monkeypatch, name, problem):
    monkeypatch.setattr(f"mechsolve.{name}", lambda *_: np.ones(2) + np.ones(3))

    assert "could not be broadcast" in run("check", library_file(problem), status=4)


def test_a_variant_is_not_told_to_narrow_its_ranges(fault_in, monkeypatch):
    write("problems/block.toml", BLOCK + '[variants]\nm = ["3 kg", "4 kg"]')
    solve = pipeline.solve
    monkeypatch.setattr(pipeline, "solve", lambda s, earlier=None: 1 / 0 if earlier else solve(s))

    said = run("build --no-pdf --variants 2", status=4)

    assert "variant 1" in said and "please report it" in said and "narrow" not in said
