"""Writes problems with the gate held open, to see what they print; and with it shut."""

import gc
import pkgutil
import re
import time
import warnings
from contextlib import suppress
from difflib import SequenceMatcher
from enum import StrEnum
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import mechsolve
from faults import planting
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


class Formula(NamedTuple):
    """One member of a printed step."""

    layout: str
    tex: str
    values: list[float]  # what it reads as, at one state
    letters: frozenset[str]


class Proof(NamedTuple):
    written: bool  # whether the pages could be made at all
    formulae: list[Formula]
    reached: set[tuple[str, int]]
    seconds: float


class Verdict(StrEnum):
    STOPPED = "changed a printed formula or number, and was stopped"
    PUBLISHED = "changed a printed formula or number, and was PUBLISHED"
    REARRANGED = "changed only the arrangement: every formula and number keeps its value"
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

    def __init__(self) -> None:
        self.is_open = True
        self.formulae: list[Formula] = []
        self.read: dict[int, tuple[Math, list[float]]] = {}  # each member's value, by its id
        self._audited, converted = steps._audited, writer.Writer.converted
        proofread = proofreading.proofread

        def recording(own: writer.Writer, value: Any) -> Any:
            for member in value.members if isinstance(value, Step) else ():
                self._record(member, own.formulae(member))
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
        self.is_open, self.formulae, start = True, [], time.process_time()
        written = self._written(problem)
        return Proof(written, self.formulae, planting.REACHED, time.process_time() - start)

    def publishes(self, problem: Path) -> bool:
        """With the gate at work."""
        self.is_open, self.formulae = False, []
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
            for point in islice(on, 20):
                with suppress(Exception):
                    value = reading.read(member, point).value
                    self.read[id(member)] = member, np.ravel(value).tolist()
                    break
        return step

    def _record(self, member: Math, tex: str) -> None:
        _, values = self.read.get(id(member), (member, [np.nan]))
        letters = frozenset(plain(node) for node in member.walk() if isinstance(node, Name))
        self.formulae.append(Formula(plain(member), _LOOKS.sub("", tex), values, letters))


def verdict(clean: Proof, press: Press, problem: Path) -> tuple[Verdict, str]:
    """With the first formula that has changed. The gate has no say in whether one has."""
    faulty = press.proof(problem)
    if not faulty.written:
        return Verdict.NO_PAGES, ""
    if changed := _changes(clean.formulae, faulty.formulae):
        return Verdict.PUBLISHED if press.publishes(problem) else Verdict.STOPPED, changed[0]
    same = [own.layout for own in faulty.formulae] == [own.layout for own in clean.formulae]
    return Verdict.UNCHANGED if same else Verdict.REARRANGED, ""


def _changes(clean: list[Formula], faulty: list[Formula]) -> list[str]:
    """Each formula is held against those that it stands in for, or if it is new, against all."""
    layouts = [[own.layout for own in page] for page in (clean, faulty)]
    matcher = SequenceMatcher(None, layouts[0], layouts[1], autojunk=False)
    # Two formulae may have one plain text, as x and x(0) do.
    known, changed = {(own.layout, own.tex) for own in clean}, []
    letters = frozenset().union(*(own.letters for own in clean))
    for kind, start, stop, first, last in matcher.get_opcodes():
        before = clean[start:stop] if stop - start == last - first else clean
        values = np.array([value for own in before for value in own.values])
        for own in faulty[first:last]:
            retyped = own.layout in layouts[0] and (own.layout, own.tex) not in known
            misprinted = retyped or own.letters - letters
            keeps = all(np.isclose(values, value, 1e-7, 1e-13).any() for value in own.values)
            if misprinted or not (kind == "equal" or keeps):
                changed.append(own.tex)
    return changed
