"""The statics of a linkage, from Lagrange's equations with multipliers."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import linear_model
from mechsolve.derive.loops.reduction import Reduction
from mechsolve.derive.nominal import constant_part
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.simulate.equilibrium import ABOUT, Equilibrium, without_rounding
from mechsolve.simulate.loops.instants import Solver
from mechsolve.simulate.loops.rows import Array, Values
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.statics import EngineStatics
from mechsolve.simulate.precise import PreciseMatrix, Shifts, shifted

STEP = 0.04  # rad, or that share of the linkage's size
PRECISION = 1e-11  # of a stiffness in floats, with the errors in the closing of the loops


@dataclass(frozen=True)
class Reduced:
    """At a closed pose, in the independent coordinates."""

    statics: "LinkageStatics"
    pose: Array  # of the joints that are not prescribed
    ratios: Array  # B, in δq = B δu
    multipliers: Array
    force: Array
    size: float
    stiffness: Array

    @property
    def position(self) -> Array:
        return self.pose[: len(self.force)]

    @property
    def balanced(self) -> bool:
        return bool(abs(self.force * self.statics.scales).max() <= PRECISION / 10 * self.size)

    @cached_property
    def precise(self) -> PreciseMatrix:
        """The stiffness. The multipliers add to it through the curvature of the loops."""
        statics = self.statics

        def stiffness(shifts: Shifts) -> Any:
            moved = statics.reduced(self.pose + shifts(len(self.pose)) * statics.units)
            slopes = shifted(statics.slopes, statics.known_at(moved), shifts)
            return moved.ratios.T @ slopes @ moved.ratios

        return PreciseMatrix.sampled(stiffness)

    def probe(self, shapes: Array) -> tuple[Array, Array]:
        return self.precise.probe(shapes)


class LinkageStatics(EngineStatics):
    """The engine assembles the guess, and gives the forces as they vary with time."""

    precision = PRECISION

    def __init__(
        self, solver: Solver, engine: Engine, reduction: Reduction | None, request: Linearization
    ) -> None:
        self.solver, analysis = solver, solver.analysis
        linkage, tree = analysis.linkage, analysis.tree
        values = {name: engine.start.values[name] for name in linkage.parameters}
        if any(evaluate(s.value, values) for n, s in request.about.items() if n in linkage.rates):
            message = "a linkage is linearised only with its free coordinates at rest"
            raise Fault(message, "remove the rates from `about`", ABOUT)
        super().__init__(engine.mechanism, request, engine.model.values)
        self.system = linkage
        self.joints = [*self.free, *(q for q in linkage.dependent if q in linkage.owners)]
        self.units = np.array([self.engine.size_of(q) for q in self.joints])
        self.held = values | dict.fromkeys([*linkage.variables, *analysis.forces], 0.0)
        self.held |= {name: evaluate(value, values) for name, value in self.nominal.held.items()}
        self.rows = [constant_part(tree.lagrange.rows[q].equation.residual) for q in self.joints]
        self._names = [*self.joints, *tree.names.tensions]
        constants = {name: value for name, value in self.held.items() if name not in self._names}
        gaps = [e for gap in analysis.violations for e in (*map(gap.diff, self.joints), gap)]
        self._gaps = compile_sums(gaps, self.joints, constants, {})
        self.slopes = [list(map(row.diff, self.joints)) for row in self.rows]
        rows = ([*slopes, row] for slopes, row in zip(self.slopes, self.rows, strict=True))
        self._rows = compile_sums(list(chain(*rows)), self._names, constants, {})
        self.equations = self._closed_form(reduction) if reduction and not self.rough else None

    def _closed_form(self, reduction: Reduction) -> Governing | None:
        analysis = self.solver.analysis
        linkage, rows = analysis.linkage, {q: reduction.equations[q].residual for q in self.free}
        if any(row.has(linkage.dependent) for row in rows.values()):
            return None
        return Governing(linkage, rows, linkage.time_functions, {}, analysis.tree.namer)

    def at(self, position: Array, near: Any) -> Reduced | None:
        """In short steps, so as to keep to one assembly."""
        try:
            here = near or self.reduced(
                np.array([self.engine.start.values[q] for q in self.joints])
            )
            whole = position - here.position
            steps = int(np.ceil(abs(whole / self.scales).max() / STEP))
            for _ in range(steps):
                if (pose := self._closed(here.pose + here.ratios @ whole / steps)) is None:
                    return None
                here = self.reduced(pose)
        except UNDEFINED:
            return None
        return here

    def _closed(self, pose: Array) -> Array | None:
        """With the dependent coordinates corrected, if the loops close nearby."""
        found, n, length = pose.copy(), len(self.free), self.engine.system.length
        for _ in range(12):
            table = np.reshape(self._gaps(*found), (-1, len(found) + 1))
            if abs(table[:, -1]).max() < 1e-14 * length * max(1, abs(pose / self.units).max()):
                return found if abs((found - pose) / self.units).max() < 5 * STEP else None
            found[n:] -= np.linalg.lstsq(table[:, n:-1], table[:, -1], rcond=1e-10)[0]
        return None

    def reduced(self, pose: Array) -> Reduced:
        n, count = len(self.free), len(pose)
        jacobian = np.reshape(self._gaps(*pose), (-1, count + 1))[:, :-1]
        ratios = np.vstack(
            [np.eye(n), -np.linalg.lstsq(jacobian[:, n:], jacobian[:, :n], 1e-10)[0]]
        )
        loads = np.reshape(self._rows(*pose, *np.zeros(len(jacobian))), (count, -1))
        multipliers = -np.linalg.lstsq(jacobian[:, n:].T, loads[n:, -1], rcond=1e-10)[0]
        slopes = np.reshape(self._rows(*pose, *multipliers), (count, -1))[:, :-1]
        size = abs(loads * np.outer(self.units, [*self.units, 1])).max()
        stiffness = ratios.T @ slopes @ ratios
        stiffness[abs(stiffness) * np.outer(self.scales, self.scales) <= PRECISION * size] = 0
        return Reduced(self, pose, ratios, multipliers, ratios.T @ loads[:, -1], size, stiffness)

    def known_at(self, here: Reduced) -> Values:
        own = [*here.pose.tolist(), *here.multipliers.tolist()]
        return self.held | dict(zip(self._names, own, strict=True))

    def values_at(self, here: Reduced) -> Values:
        return self.solver.posed(self.known_at(here))

    def linearized(self, trial: Any) -> Equilibrium:
        values, square = self.values_at(trial), np.outer(self.scales, self.scales)

        def projected(names: list[Symbol]) -> Array:
            slopes = [[evaluate(row.diff(name), values) for name in names] for row in self.rows]
            return trial.ratios.T @ np.array(slopes) @ trial.ratios

        mass, damping = (projected(list(map(order, self.joints))) for order in (ddot, dot))
        inertias = np.linalg.eigvalsh(mass * square)
        if inertias[0] <= 1e-14 * inertias[-1]:
            hint = "keep another coordinate in `independent`, or give the links a mass"
            raise Fault("a small motion about this equilibrium has no inertia", hint, ABOUT)
        position = {q: without_rounding(values[q]) for q in self.joints}
        model = self.equations and linear_model(self.equations, self.nominal, position)
        if model:
            values |= {v.expr: position[q] for q, v in model.point.items() if v.symbols}
        numbers = Vibration(values, mass, damping, trial.precise.numbers, PRECISION, trial.probe)
        ratios = dict(list(zip(self.joints, trial.ratios, strict=True))[len(self.free) :])
        return Equilibrium(self.free, position, self.nominal, numbers, model or None, ratios)
