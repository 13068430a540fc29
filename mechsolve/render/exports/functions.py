"""The state equations as a Python or a MATLAB function."""

import keyword
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.functions import FUNCTIONS
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.syntax import to_syntax
from mechsolve.model.products import Equations, StagedEquations, StageEquations
from mechsolve.render.document import code
from mechsolve.render.exports.friction import with_contacts

_OWN_WORDS = """
    state parameters given matrix load solved rates numpy sqrt PARAMETERS INITIAL STATE nargin NaN
    fieldnames struct double case catch classdef elseif end function otherwise parfor persistent
    spmd switch do until endif endfor endwhile endfunction endswitch field
    contacts Contact with_friction namedtuple AT_REST STAGES found outputs
"""
_TAKEN = {*FUNCTIONS, *keyword.kwlist, *_OWN_WORDS.split()}
_VARIABLE = re.compile(r"(?<![\w.])[A-Za-z]\w*\b(?!\()")
_PLAIN = re.compile(r"[^A-Za-z0-9 =.,:+-]")  # a body's name must not end a comment


class _Contact(NamedTuple):
    """As code. A linear function of the unknowns is its coefficients and then the rest."""

    speed: str
    mu_kinetic: str
    mu_static: str
    two_sided: bool
    normal: list[str]
    acceleration: list[str]


def function_name(problem: str) -> str:
    """Fit for a module and for a MATLAB function, and hiding none of the language's own."""
    name = re.sub("[^A-Za-z0-9]+", "_", problem).strip("_")[:50]
    free = name[:1].isalpha() and name not in _TAKEN | sys.stdlib_module_names
    return name if free else f"problem_{name}".rstrip("_")


def state_function(equations: Equations, language: str, problem: str) -> str:
    """`language` is python or matlab. Only checked names and numbers reach the code."""
    staged = equations.staged() if equations.staged else None
    end = staged.end if staged else ""
    if not (staged and staged.stages[1:] and staged.stages[0].equations.coordinates):
        if staged and staged.follows_event:
            equations = replace(staged.stages[0].equations, initial=staged.initial)
        initial = staged.initial if staged and not equations.initial else equations.initial
        alone = StageEquations(equations, (), ())
        staged = StagedEquations([alone], equations.coordinates, initial, end)
    state = [*staged.coordinates, *map(dot, staged.coordinates)]
    stages = [_Stage(own) for own in staged.stages]
    given = dict.fromkeys(name for own in stages for name in own.given)
    names = _safe_names({TIME, *state, *given, *(name for own in stages for name in own.steps)})
    clocks = [f"time in stage {number}" for number in range(2, len(stages) + 1)]
    system = equations.system
    # What is no parameter is an input, such as a joint's torque.
    values = {s: system.values.get(s) if s in system.parameters else 0.0 for s in given}
    return code(
        language,
        name=function_name(problem),
        remark=staged.stages[0].equations.remark,
        end=_PLAIN.sub("", staged.end),
        size=len(staged.coordinates),
        state=[*(names[s.name] for s in state), *clocks],
        initial=[*(float(staged.initial.get(s, 0)) for s in state), *(0.0 for _ in clocks)],
        parameters={names[s.name]: v if v is None else float(v) for s, v in values.items()},
        stages=[own.written(state, names, language) for own in stages],
        has_contacts=any(own.contacts for own in stages),
    )


class _Stage:
    def __init__(self, stage: StageEquations) -> None:
        equations = stage.equations
        self.outputs = [*stage.accelerations, *stage.forces]
        self.state = [*equations.coordinates, *map(dot, equations.coordinates)]
        self.rows, self.contacts = with_contacts(equations)
        frictions = [contact.force for contact in self.contacts]
        others = [name for name in equations.unknowns if name not in frictions]
        self.unknowns = [*map(ddot, equations.coordinates), *others, *frictions]
        parts = [
            part
            for c in self.contacts
            for part in (c.mu_kinetic, c.mu_static, c.normal, c.speed, c.acceleration)
        ]
        known = {TIME, *self.state, *self.unknowns}
        self.steps, self.given = _in_order(equations, [*self.rows, *parts, *self.outputs], known)

    def written(self, state: list[Symbol], names: dict[str, str], language: str) -> dict[str, Any]:
        """As code. `state` is that of all the stages."""
        unknowns = self.unknowns

        def text(value: Sum) -> str:
            written = _VARIABLE.sub(lambda m: names.get(m[0], m[0]), to_syntax(value))
            return written.replace("^", "**") if language == "python" else written

        def linear(value: Sum) -> list[str]:
            return [*(text(value.diff(name)) for name in unknowns), text(value.at_zero(unknowns))]

        return {
            "places": {names[s.name]: state.index(s) for s in self.state},
            "given": [names[s.name] for s in self.given],
            "steps": {names[s.name]: text(value) for s, value in self.steps.items()},
            "unknowns": [s.name for s in unknowns],
            "matrix": [[text(row.diff(s)) for s in unknowns] for row in self.rows],
            "load": [text(-row.at_zero(unknowns)) for row in self.rows],
            "outputs": list(map(linear, self.outputs)),
            "contacts": [
                _Contact(
                    text(c.speed),
                    text(c.mu_kinetic),
                    text(c.mu_static),
                    c.two_sided,
                    linear(c.normal),
                    linear(c.acceleration),
                )
                for c in self.contacts
            ],
        }


def _in_order(
    equations: Equations, rows: list[Sum], known: set[Symbol]
) -> tuple[dict[Symbol, Sum], list[Symbol]]:
    """The definitions that the rows need, each after its own; and the symbols that have none."""
    parameters = equations.system.parameters
    definitions = {s: p.definition for s, p in parameters.items() if p.definition is not None}
    definitions |= {s: given.definition for s, given in equations.system.inputs.items()}
    definitions |= equations.definitions
    steps: dict[Symbol, Sum] = {}
    given: set[Symbol] = set()

    def visit(value: Sum) -> None:
        for name in sorted(value.symbols - known, key=str):
            if name not in definitions:
                given.add(name)
            elif name not in steps:
                visit(definitions[name])
                steps[name] = definitions[name]

    for row in rows:
        visit(row)
    return steps, [s for s in parameters if s in given] + sorted(given - parameters.keys(), key=str)


def _safe_names(symbols: Iterable[Symbol]) -> dict[str, str]:
    own = sorted(s.name for s in symbols)
    names = {}
    for name in own:
        safe = name
        while safe in _TAKEN or (safe != name and safe in own):
            safe += "_"
        names[name] = safe
    return names
