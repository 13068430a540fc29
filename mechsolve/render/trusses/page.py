"""What the sections of a truss's solution share: names, symbols and units."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from sympy import Expr, Symbol

from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import FOOT, POUND_FORCE, Unit
from mechsolve.model.structure import AREA, AXES, STRESS, Measure
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.notation import Notation, Rank
from mechsolve.render.tex.text import escape
from mechsolve.simulate.trusses.sensitivity import Sensitivity
from mechsolve.verify.checks import Check
from mechsolve.verify.trusses.gate import TrussSolution

INCH = FOOT / 12
PSI = POUND_FORCE / INCH**2
MOST_ROWS = 48  # of a table; results.json has the rest
MOST_COLUMNS = 10  # of a matrix


class TrussNotation(Notation):
    """Writes P E A before the lengths."""

    def rank(self, atom: Expr) -> Rank:
        if not atom.is_Symbol:
            return super().rank(atom)
        if atom not in self.system.parameters:
            return Rank.CONSTANT
        own = {dim.FORCE: Rank.FORCE, STRESS: Rank.STIFFNESS, AREA: Rank.GRAVITY}
        return own.get(self.system.dimension_of(atom) or dim.NUMBER) or super().rank(atom)


class TrussPage(Sheet):
    def __init__(
        self, solution: TrussSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        self.solution, self.solved, self.truss = solution, solution.solved, solution.structure
        super().__init__(self.truss, checks, number, sections)
        self.use_notation(TrussNotation(self.truss))
        if solution.formulae:
            self.namer = solution.formulae.namer.copy()
        self.psi, self.b = self._letter("psi", "phi", "chi"), self._letter("b", "p", "q", "beta")
        self.N, self.R = self._letter("N", "F", "S", "T"), self._letter("R", "X", "C")
        self.k, self.L = self._letter("k", "kappa", "c"), self._letter("L", "l", "s", "Lambda")
        self.g = self._letter("g", "G", "gamma")
        self.shifts = [self._letter(*wishes) for wishes in ("uU", "vV", "wW")]

    def _letter(self, *wishes: str) -> str:
        """One that takes subscripts of its own, so no name of the author's may begin with it."""
        stems = {re.sub(r"[_\d].*", "", name.name) for name in self.truss.parameters}
        return self.fresh(*([wish for wish in wishes if wish not in stems] or wishes))

    # Names.

    @cached_property
    def by_joints(self) -> bool:
        """Whether every member is named as AB is, which runs from A to B."""
        members = self.truss.members.items()
        return all(re.fullmatch("[A-Z]{2}", n) and n == "".join(m.between) for n, m in members)

    @cached_property
    def numbers(self) -> dict[str, str]:
        """Each member's subscript: the number that its name ends in, if all have their own."""
        if self.by_joints:
            return {name: name for name in self.truss.members}
        ends = [re.fullmatch(r"[A-Za-z_-]*0*(\d{1,3})", name) for name in self.truss.members]
        own = [match[1] for match in ends if match]
        counted = [str(index) for index in range(1, len(ends) + 1)]
        named = len(set(own)) == len(ends) and max(map(int, own)) <= 2 * len(ends)
        return dict(zip(self.truss.members, own if named else counted, strict=True))

    def member(self, name: str) -> str:
        number = self.numbers[name]
        if self.by_joints:
            return f"${name}$"
        return (
            number
            if re.fullmatch(rf"[A-Za-z_-]*0*{number}", name)
            else f"{number} ({escape(name)})"
        )

    def node(self, name: str) -> str:
        """As mathematics."""
        return name if re.fullmatch(r"[A-Z]|\d+", name) else rf"\text{{{escape(name)}}}"

    def shift(self, node: str, axis: int) -> str:
        return self.sub(self.shifts[axis], self.node(node))

    def force(self, member: str) -> str:
        return self.sub(self.N, self.numbers[member])

    def reaction(self, node: str, axis: int) -> str:
        return self.sub(self.R, f"{self.node(node)},{AXES[axis]}")

    @staticmethod
    def sub(letter: str, mark: object) -> str:
        return f"{{{letter}}}_{{{mark}}}" if "_" in letter else f"{letter}_{{{mark}}}"

    def measure(self, name: str) -> str:
        alone = len(self.truss.measures) == 1
        return self.psi if alone else self.sub(self.psi, list(self.truss.measures).index(name) + 1)

    def meaning(self, measure: Measure) -> str:
        if measure.kind == "displacement":
            axis = "-" * (measure.sign < 0) + AXES[measure.axis]
            return f"the displacement of joint ${self.node(measure.subject)}$ along ${axis}$"
        if measure.subject:
            return f"the {measure.kind} in member {self.member(measure.subject)}"
        return f"the {measure.kind} of the truss"

    def symbol_of(self, measure: Measure) -> str:
        if measure.kind == "displacement":
            return "-" * (measure.sign < 0) + self.shift(measure.subject, measure.axis)
        if measure.kind == "stress":
            return self.sub(r"\sigma", self.numbers[measure.subject])
        return self.force(measure.subject) if measure.subject else rf"\text{{{measure.kind}}}"

    @cached_property
    def unknowns(self) -> list[str]:
        return [self.shift(node, axis) for node, axis in self.truss.unknowns]

    def leading(self, own: Sensitivity, most: int) -> list[int]:
        """The design variables that matter most to a measure, in their own order."""
        scales = self.solved.scales
        effects = abs(own.gradient) * scales + abs(np.diag(own.hessian)) * scales**2 / 4
        return sorted(np.argsort(-np.round(effects / own.size, 9), kind="stable")[:most].tolist())

    # Units.

    @cached_property
    def units(self) -> dict[str, Unit]:
        """By kind of response, and for the data. They suit both the author and the sizes."""
        system, solved = self.truss.units, self.solved
        largest = {
            key: abs(solved.response(key)).max() for key in ("force", "displacement", "stress")
        }
        force, length = system.preferred(dim.FORCE), system.preferred(dim.LENGTH)
        if system.customary:
            many, shift, mass = (
                Unit("kip", 1000 * POUND_FORCE),
                Unit("in", INCH),
                Unit("lb", 0.45359237),
            )
            stress = Unit("ksi", 1000 * PSI) if largest["stress"] > 1000 * PSI else Unit("psi", PSI)
            modulus = Unit("ksi", 1000 * PSI)
        else:
            many, mass, modulus = Unit("kN", 1000), Unit("kg", 1), Unit("GPa", 1e9)
            shift = Unit("mm", 0.001) if largest["displacement"] < 1 else Unit("m", 1)
            stress = Unit("MPa", 1e6) if largest["stress"] > 1e5 else Unit("Pa", 1)
        weight = mass if self.truss.measure_dimension("weight") == dim.MASS else force
        force = (
            many if largest["force"] > 5000 * force.in_si and force.in_si < many.in_si else force
        )
        work = Unit(f"{force.text}*{shift.text}", force.in_si * shift.in_si)
        return {
            "force": force,
            "length": length,
            "displacement": shift,
            "stress": stress,
            "compliance": Unit("J", 1) if math.isclose(work.in_si, 1) else work,
            "weight": weight,
            "volume": Unit(f"{length.text}^3", length.in_si**3),
            "area": system.favourites.get(AREA) or Unit(f"{shift.text}^2", shift.in_si**2),
            "modulus": system.favourites.get(STRESS) or modulus,
            "density": system.preferred(self.truss.density_dimension),
            "stiffness": Unit(f"{force.text}/{shift.text}", force.in_si / shift.in_si),
        }

    def unit_of(self, name: Symbol) -> Unit:
        """The one in which the parameter was given."""
        parameter = self.truss.parameters[name]
        if parameter.written and parameter.written.unit.text:
            return parameter.written.unit
        if parameter.unit:
            return self.truss.units.telling(parameter)
        known = {AREA: "area", STRESS: "modulus"}
        if parameter.dimension in known:
            return self.units[known[parameter.dimension]]
        return self.unit(parameter.dimension if parameter.dimension != dim.NUMBER else None)

    @cached_property
    def design_units(self) -> np.ndarray:
        return np.array([self.unit_of(name).in_si for name in self.truss.design])

    def amount(self, value: float, kind: str, digits: int = 3, trim: bool = False) -> str:
        unit = self.units[kind]
        return numbers.with_unit(numbers.number(value / unit.in_si, digits, trim), unit.text)

    def cell(self, value: float, kind: str, trim: bool = False) -> str:
        return f"${numbers.number(value / self.units[kind].in_si, 3 + trim, trim)}$"

    def heading(self, kind: str) -> str:
        return f"(${numbers.unit(self.units[kind].text)}$)"


def per(above: Unit, *below: Unit) -> str:
    """A quotient of units, as mathematics."""
    top, parts = numbers.unit(above.text), [numbers.unit(u.text) for u in below if u.text]
    if top in parts:
        parts.remove(top)
        top = ""
    if not parts:
        return top
    plain = len(set(parts)) == 1 and not re.search(r"/|\\,", parts[0])
    if len(parts) == 2 and plain:
        power = re.search(r"\^\{(\d)\}", parts[0])
        squared = (
            parts[0].replace(power[0], f"^{{{2 * int(power[1])}}}") if power else parts[0] + "^2"
        )
        return f"{top or 1}/{squared}"
    divisor = r"\,".join(parts)
    return f"{top or 1}/{divisor}" if plain else f"{top or 1}/({divisor})"


def common_power(values: np.ndarray) -> int:
    """The power of ten to take out of an array, so that its entries are short."""
    sizes = abs(values[values != 0])
    if not sizes.size or (
        sizes.max() < 1e4 and np.percentile(sizes, 10) >= 0.001 and sizes.max() >= 0.01
    ):
        return 0
    spread = math.log10(sizes.max() / np.median(sizes))
    return math.floor(math.log10(sizes.max()) + 1e-9) - min(2, math.ceil(spread))


def array(values: np.ndarray, unit: str = "") -> display.Block:
    """A matrix, with a common power of ten and its unit after it."""
    power = common_power(values)
    block = display.matrix([[numbers.number(x / 10.0**power) for x in row] for row in values])
    tail = rf"\times10^{{{power}}}" * bool(power) + rf"\ {unit}" * bool(unit and values.any())
    return display.Block(block.tex + tail, block.width + display.plain_block(tail).width)


def equation(left: str, block: display.Block, label: str | None = None) -> str | None:
    """None if the block is too wide for the page."""
    return display.blocks([("", display.plain_block(left)), ("=", block)], label)
