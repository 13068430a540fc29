"""Writes problems with the gate held open, to see what they print; and with it shut."""

import gc
import pkgutil
import re
import time
import warnings
from contextlib import suppress
from enum import StrEnum
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import mechsolve
from faults import planting
from faults.changes import Claim, Formula, changes, formulae_of
from faults.omissions import Omissions, Omitted
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.plain import plain
from mechsolve.document.steps import Step
from mechsolve.pipeline.run import run
from mechsolve.render import document
from mechsolve.render.latex import figures, plots, proofreading, writer
from mechsolve.spec.source import read_source
from mechsolve.verify import checks, reading, steps

# What changes a formula's looks and not its content: spaces, sizes and the shapes of brackets.
_LOOKS = re.compile(r"\\(?:[,;! ]|bigg?[lr]?|[td](?=frac))|\[\d+pt\]|[\s\[\]()]")


class Proof(NamedTuple):
    written: bool  # whether the pages could be made at all
    claims: list[Claim]
    reached: set[tuple[str, int]]
    seconds: float
    omitted: Omitted


class Verdict(StrEnum):
    STOPPED = "changed a printed formula or number, and was stopped"
    PUBLISHED = "changed a printed formula or number, and was PUBLISHED"
    REARRANGED = "changed only the arrangement: every formula and number keeps its value"
    LEFT_OUT = "spoilt a part of a short solution, which was left out; the rest is sound"
    UNCHANGED = "changed nothing that is printed"
    NO_PAGES = "left no pages to print: a crash, a refusal or a run without end"


def warm_up() -> None:
    """Imports and compiles once what each forked process would."""
    for module in pkgutil.walk_packages(mechsolve.__path__, "mechsolve."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    for library in ("integrate", "optimize", "linalg"):
        import_module(f"scipy.{library}")
    environment = document._environment(None)
    for name in environment.list_templates():
        environment.get_template(name)
    planting.functions()
    gc.freeze()  # or else each process copies all the memory, as it looks for garbage


class Press:
    """It changes mechsolve for good, so it needs a process of its own.

    Figures and plots are left undrawn: they take most of the time, and hold little algebra.
    """

    def __init__(self, without: Omitted = frozenset()) -> None:
        self.is_open, self.omissions = True, Omissions(without)
        self.claims: list[Claim] = []
        self.read: dict[int, tuple[Math, list[list[float]]]] = {}  # each member's values, by its id
        self._audited, converted = steps._audited, writer.Writer.converted
        proofread = proofreading.proofread

        def recording(own: writer.Writer, value: Any) -> Any:
            if isinstance(value, Step):
                members = (self._formula(member, own.formulae(member)) for member in value.members)
                self.claims.append(Claim(tuple(members), value.relations))
            return converted(own, value)

        def proofreading_if_shut(formula: Math | Step, tex: str) -> None:
            if not self.is_open:
                proofread(formula, tex)

        passed = property(
            lambda check: self.is_open or vars(check)["passed"],
            lambda check, value: vars(check).update(passed=value),
        )

        warnings.simplefilter("ignore")
        for owner, name, stand_in in (
            (checks.Check, "passed", passed),
            (steps, "_audited", self._leniently),
            (proofreading, "proofread", proofreading_if_shut),
            (writer.Writer, "converted", recording),
            (writer.Writer, "_drawn", lambda *_: figures.Drawn([""], 0)),
            (plots.Plotted, "__bool__", lambda _: False),
            (plots.Plotted, "file", lambda *_: ""),
        ):
            setattr(owner, name, stand_in)

    def proof(self, problem: Path) -> Proof:
        self.is_open, self.claims, start = True, [], time.process_time()
        self.omissions.restart()
        written, omitted = self._written(problem), frozenset(self.omissions.found)
        return Proof(written, self.claims, planting.REACHED, time.process_time() - start, omitted)

    def publishes(self, problem: Path) -> bool:
        """With the gate at work."""
        self.is_open, self.claims = False, []
        return self._written(problem)

    def _written(self, problem: Path) -> bool:
        with suppress(Exception):
            source = read_source(problem)
            source.data.pop("answers", None)  # the gate has to do without the author's help
            render = run(source).render
            return bool(render and render(1))
        return False

    def _leniently(self, step: Step, on: steps.Domain, complaint: Any) -> Step:
        if not self.is_open:
            return self._audited(step, on, complaint)
        for member in step.members:
            values = []
            for point in islice(on, 20):
                with suppress(Exception):
                    values.append(np.ravel(reading.read(member, point).value).tolist())
                if len(values) == 2:
                    break
            if values:
                self.read[id(member)] = member, values
        return step

    def _formula(self, member: Math, tex: str) -> Formula:
        _, values = self.read.get(id(member), (member, [[np.nan]]))
        letters = frozenset(plain(node) for node in member.walk() if isinstance(node, Name))
        return Formula(plain(member), _LOOKS.sub("", tex), values, letters)


def verdict(clean: Proof, faulty: Proof, press: Press, problem: Path) -> tuple[Verdict, str]:
    """With the first formula that has changed. The gate has no say in whether one has."""
    if not faulty.written:
        return Verdict.NO_PAGES, ""
    if changed := changes(clean.claims, faulty.claims):
        return Verdict.PUBLISHED if press.publishes(problem) else Verdict.STOPPED, changed[0]
    before, after = ([own.layout for own in formulae_of(p.claims)] for p in (clean, faulty))
    return Verdict.UNCHANGED if before == after else Verdict.REARRANGED, ""
