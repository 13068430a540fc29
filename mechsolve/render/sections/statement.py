"""The statement, the schematic and the table of given values."""

from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, inside
from mechsolve.algebra.trig import is_wave
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Parameter, Units, Written
from mechsolve.render.figures.scene import CM_PER_POINT
from mechsolve.render.figures.schematic import schematic
from mechsolve.render.figures.tikz import Figure
from mechsolve.render.nouns import noun
from mechsolve.render.page import Page
from mechsolve.render.sections import description, headings
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import TEXT_WIDTH, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.text import capital, prose
from mechsolve.render.words import MechanismSheet

_SHORT = {"moment of inertia": "inertia", "coefficient of friction": "friction"}
WIDEST_ENTRY = 170.0  # points; a longer formula is displayed under the table


class Given(NamedTuple):
    meaning: str
    symbol: str
    value: str
    unit: str = ""

    @property
    def widths(self) -> tuple[float, float, float, float]:
        return (
            4.5 * len(self.meaning.replace("$", "")),
            width(self.symbol),
            width(self.value),
            width(self.unit),
        )


def view(page: Page, figure: Figure | None = None) -> dict[str, Any]:
    mechanism, figure = page.mechanism, figure or schematic(page.drawing)
    constants = [
        parameter_row(page, name, p)
        for name, p in given_parameters(mechanism).items()
        if _shown(page, name, p)
    ]
    rows = [*constants, *condition_rows(page)]
    long = [row for row in rows if width(row.symbol + row.value) > WIDEST_ENTRY]
    rows = [row for row in rows if row not in long]
    table = (
        sum(max(column) for column in zip(*(row.widths for row in rows), strict=True)) * 0.93 + 22
        if rows
        else 0
    )
    room = TEXT_WIDTH - figure.width / CM_PER_POINT - 12
    beside = bool(rows) and table <= room and len(rows) <= 22 and figure.width > 3
    halves = not beside and 2 * table + 30 < TEXT_WIDTH and len(rows) > 5
    half = (len(rows) + 1) // 2
    return {
        "statement": mechanism.statement and prose(mechanism.statement),
        "description": None if mechanism.statement else description.view(page),
        "asked": [headings.asked(page, finding) for finding in page.solution.findings],
        "figure": figure.tikz,
        "tables": [rows[:half], rows[half:]] if halves else [rows] * bool(rows),
        "rule_before": next((row for row in rows if row not in constants), None),
        "table_share": round(min((table + (room - table) / 3) / TEXT_WIDTH, 0.55), 3)
        if beside
        else None,
        "long": [_as_line(row) for row in long],
    }


def _as_line(row: Given) -> Line:
    return Line(row.symbol, row.value + (rf"\ {row.unit}" if row.unit else ""))


def _shown(page: Page, name: Symbol, parameter: Parameter) -> bool:
    """Not what the solution itself names or finds, nor a typed number that it never uses."""
    if not parameter.made_up:
        return parameter.value is not None or parameter.definition is not None
    method = page.derivation.newton_euler
    used = (b.equation.residual for free in method.free_bodies.values() for b in free.balances)
    sizes = (
        getattr(body.shape, key, None)
        for body in page.mechanism.bodies.values()
        for key in ("length", "radius", "mass")
    )
    ties = (tie.violation(page.derivation.lagrange.configuration) for tie in page.mechanism.ties)
    return parameter.definition is None and any(
        value.has([name]) for value in (*used, *ties, *filter(None, sizes))
    )


def _written(
    page: MechanismSheet, written: Written | None, value: float, dimension: Dimension | None
) -> tuple[str, str]:
    if written and (converted := numbers.conversion(written)):
        typed = numbers.with_unit(numbers.as_written(written), written.unit.text)
        return f"{typed}={converted[0]}", numbers.unit(converted[1])
    if written and (written.unit.text or not dimension):
        return numbers.as_written(written), numbers.unit(written.unit.text)
    units = page.mechanism.units
    # Only a derived value takes the author's favourite unit, such as mm.
    choose = units.preferred if written is None and dimension != dim.NUMBER else units.coherent
    unit = choose(dimension) if dimension else page.unit(None)
    return numbers.number(value / unit.in_si, 4, trim=True), numbers.unit(unit.text)


def parameter_row(page: MechanismSheet, name: Symbol, parameter: Parameter) -> Given:
    owner, what = parameter.meaning or ("", "")
    what = _SHORT.get(what, what)
    mechanism = page.mechanism
    centres = [
        b
        for b in mechanism.bodies.values()
        if b.shape.given_com and name in (p.lone_symbol for c in b.shape.given_com for p in (c, -c))
    ]
    if centres and what == "offset":
        meaning = f"offset of {page.point(centres[0].com)}"
    elif owner and what not in ("offset", "angle", "", "law", "motion"):
        whose = (
            page.noun(owner, what == "mass")
            if owner in mechanism.bodies
            else owner.replace("torsion ", "")
        )
        shared = (
            sum(getattr(b.shape, what, None) == Sum.of(name) for b in mechanism.bodies.values()) > 1
        )
        if (
            what == "length"
            and owner in mechanism.bodies
            and mechanism.shape(owner).kind == "pendulum"
        ):
            whose = whose if "pendulum" in whose else "pendulum"
        alone = (
            shared
            or what in ("natural length", "damping", "track radius", "friction", "static friction")
            or (what == "hub radius" and owner not in mechanism.bodies)
            or whose == what
        )
        meaning = what if alone else f"{whose} {what}"
    elif what in ("gravity", "angle"):
        meaning = what
    else:
        meaning = _by_use(page, name, parameter, what)
    symbol = page.tex(name)
    if parameter.definition is not None:
        if parameter.value is None:
            return Given(capital(meaning), symbol, page.tex(parameter.definition))
        symbol += "=" + page.tex(parameter.definition)
    value, unit = _written(page, parameter.written, parameter.value or 0, parameter.dimension)
    if parameter.unit and not (parameter.written and parameter.written.unit.text):
        own = mechanism.units.telling(parameter)
        if not (parameter.written and own.in_si == 1):
            value = numbers.number((parameter.value or 0) / own.in_si, 4, trim=True)
        unit = numbers.unit(own.text)
    elif parameter.dimension == dim.ANGLE and not unit and meaning == "angle":
        unit = numbers.unit("rad")
    return Given(capital(meaning), symbol, value, unit)


def _by_use(page: MechanismSheet, name: Symbol, parameter: Parameter, what: str) -> str:
    laws = list(page.mechanism.time_functions.values())
    waves = [
        term
        for law in laws
        for term in law.opened()
        if any(is_wave(a) and TIME in a.free_symbols for a in term.atoms)
    ]
    phases = [inside(atom) for term in waves for atom in filter(is_wave, term.atoms)]
    if parameter.dimension == dim.RATE and any(phase.has([name]) for phase in phases):
        return "frequency"
    # In m*e*omega^2*sin(omega*t), no one factor is the amplitude.
    alone = any(
        term.symbols & page.mechanism.parameters.keys() & term.atoms == {name} for term in waves
    )
    if alone and parameter.dimension in (dim.FORCE, dim.TORQUE, dim.LENGTH, dim.ANGLE):
        return "amplitude"
    shapes = [body.shape for body in page.mechanism.bodies.values()]
    if any(s.mass and s.inertia.opened() == s.mass.opened() * Sum.of(name) ** 2 for s in shapes):
        return "radius of gyration"
    if any(s.mass * page.mechanism.gravity == Sum.of(name) for s in shapes):
        return "weight"
    return "distance" if what == "offset" else noun(parameter)


def condition_rows(page: MechanismSheet) -> list[Given]:
    mechanism, rows = page.mechanism, []
    laws = [(name, given.definition, given.dimension) for name, given in mechanism.inputs.items()]
    laws += [(q, law, mechanism.coordinates[q]) for q, law in mechanism.motion.items()]
    for name, law, dimension in laws:
        meaning = "motion" if name in mechanism.motion else noun(Parameter(dimension), "input")
        # With bare numbers in it, a law holds only in SI units.
        literal = dimension and any(term.symbols <= {TIME} for term in law.opened())
        unit = (
            numbers.unit(Units().coherent(dimension).text or "rad") if dimension and literal else ""
        )
        symbol = page.tex(name) + "(t)" * (name in mechanism.motion)
        rows.append(
            Given(
                capital(meaning) + " ($t$ in s)" * bool(literal and law.symbols),
                symbol,
                page.tex(law),
                unit,
            )
        )
    stated = mechanism.simulation or mechanism.initial
    for q in mechanism.independent if stated else ():
        angle = mechanism.coordinates[q] == dim.ANGLE
        for name, what in (
            (q, "angle" if angle else "position"),
            (dot(q), "rate" if angle else "velocity"),
        ):
            setting = mechanism.initial.get(name)
            if setting and setting.value.symbols:
                rows.append(
                    Given(f"Initial {what}", f"{page.tex(name)}(0)", page.tex(setting.value))
                )
            elif setting or name == q:
                number = evaluate(setting.value, {}) if setting else 0
                value, unit = _written(
                    page, setting.written if setting else None, number, mechanism.dimension_of(name)
                )
                rows.append(
                    Given(
                        f"Initial {what}",
                        f"{page.tex(name)}(0)",
                        value,
                        (unit or numbers.unit("rad")) if number else "",
                    )
                )
    return rows
