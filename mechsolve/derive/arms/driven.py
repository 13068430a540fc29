"""An arm's equations of motion, with its given efforts and its prescribed motion put in."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.functions import Sign
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, symbol, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.arms.propagation import movements
from mechsolve.derive.arms.symbolic import Equations, Symbolic
from mechsolve.derive.conservation import Conserved
from mechsolve.derive.decoupling import MAX_BLOCK, Ratio, decouple
from mechsolve.derive.governing import Governing
from mechsolve.model import dimensions as dim
from mechsolve.model.drive import Drive
from mechsolve.model.manipulator import Manipulator

MOST_TERMS_SOLVED = 4000  # the product of the rows' lengths, which Cramer's rule multiplies out


class LinkMotion(NamedTuple):
    """In the link's frame."""

    angular_velocity: list[Sum]
    angular_acceleration: list[Sum]
    com_acceleration: list[Sum]


@dataclass(frozen=True, eq=False)
class Driven:
    symbolic: Symbolic
    equations: Equations
    drive: Drive

    @property
    def arm(self) -> Manipulator:
        return self.symbolic.arm

    @cached_property
    def laws(self) -> dict[Symbol, Sum]:
        """The prescribed coordinates and their rates, as functions of time."""
        functions = self.drive.time_functions(self.arm)
        return {name: law for name, law in functions.items() if name not in self.arm.inputs}

    @cached_property
    def steady(self) -> dict[Symbol, Sum]:
        """What stays constant of the prescribed coordinates and their rates."""
        return {name: hold(law) for name, law in self.laws.items() if not law.has([TIME])}

    @cached_property
    def efforts(self) -> dict[Symbol, Sum]:
        """What each joint needs, with the steady rates put in."""
        pairs = zip(self.arm.coordinates, self.equations.torques, strict=True)
        return {q: effort.subs(self.steady) for q, effort in pairs}

    @cached_property
    def rows(self) -> dict[Symbol, Equation]:
        given = {q: self.drive.efforts.get(q, ZERO) for q in self.drive.free(self.arm)}
        return {q: Equation(self.efforts[q], tau.subs(self.steady)) for q, tau in given.items()}

    @cached_property
    def governing(self) -> Governing:
        """For small motions. The dry friction of a joint at rest has no slope, and gets a name."""
        about = self.drive.linearization.about if self.drive.linearization else {}
        residuals, frictions = {}, {}
        for link, effort in zip(self.arm.links, self.equations.torques, strict=True):
            if (q := link.coordinate) in self.rows:
                residuals[q] = effort - self.drive.efforts.get(q, ZERO)
                if link.coulomb and not (dot(q) in about and about[dot(q)].value):
                    friction = symbol(f"_friction {q}")
                    residuals[q] += Sum.of(friction) - link.coulomb * Sign(dot(q))
                    frictions[friction] = link.coulomb
        functions = self.drive.time_functions(self.arm)
        return Governing(self.arm, residuals, functions, self.steady, self.arm.namer, frictions)

    @cached_property
    def accelerations(self) -> dict[Symbol, Ratio]:
        """Of every free coordinate; or of none, if that would be too long to read."""
        unknowns, residuals = list(map(ddot, self.rows)), [r.residual for r in self.rows.values()]
        mass = [[residual.diff(unknown) for unknown in unknowns] for residual in residuals]
        load = [-residual.at_zero(unknowns) for residual in residuals]
        work = sum(map(len, load))
        for row in mass[1:]:
            work *= sum(map(len, row))
        if len(mass) > MAX_BLOCK or work > MOST_TERMS_SOLVED:
            return {}
        solved = {
            member: ratio
            for block in decouple(mass, load)
            for member, ratio in zip(block.members, block.accelerations, strict=True)
        }
        return {q: solved[index] for index, q in enumerate(self.rows)}

    @cached_property
    def conserved(self) -> list[Conserved]:
        """The energy or the Jacobi integral, and the momentum of each cyclic coordinate."""
        lagrangian = (self.equations.kinetic - self.equations.potential).subs(self.steady)
        frictions = dict(zip(self.arm.coordinates, self.equations.friction, strict=True))
        unforced = [q for q, row in self.rows.items() if not row.rhs and not frictions[q]]
        speeds, found = {q: Sum.of(dot(q)) for q in self.rows}, []
        if speeds and unforced == list(speeds) and not lagrangian.has(self.laws):
            value = total(lagrangian.diff(dot(q)) * rate for q, rate in speeds.items()) - lagrangian
            driven = any(self.steady.get(dot(q)) for q in self.drive.motion)
            found.append(Conserved("Jacobi" if driven else "energy", value, dim.ENERGY, speeds))
        for q in (q for q in unforced if exactly_zero(lagrangian.diff(q))):
            unit = dim.ENERGY * dim.DURATION / self.arm.coordinates[q]
            found.append(Conserved("momentum", tidy(lagrangian.diff(dot(q))), unit, {q: ONE}))
        return found

    @cached_property
    def link_motions(self) -> list[LinkMotion]:
        found = movements(self.symbolic.chain.weightless)
        return [
            LinkMotion(*self.symbolic.rows([own.spin, own.spin_rate, own.centre]))
            for own in (found[index] for index in range(len(self.arm.links)))
        ]

    @cached_property
    def efforts_in_time(self) -> list[Sum]:
        """Each inertia stays in brackets before its acceleration."""
        gains = list(map(ddot, self.arm.coordinates))
        return [
            self.in_time(total(hold(tau.diff(gain)) * gain for gain in gains) + tau.at_zero(gains))
            for tau in self.equations.torques
        ]

    def in_time(self, value: Sum) -> Sum:
        """With the prescribed motion put in; each law keeps its brackets."""
        return value.subs({name: hold(law) for name, law in self.laws.items()})
