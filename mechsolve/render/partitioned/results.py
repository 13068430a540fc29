"""The state and the forces at the start, and the answers to the questions."""

import cmath
from collections.abc import Sequence
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact
from mechsolve.model.quantities import Unit
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.plots.canvas import handy_unit
from mechsolve.render.sections.headings import at_extreme, wording
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.partitioned.findings import Finding

_STEMS = {
    "normal": "N",
    "friction": "f",
    "tension": "T_s",
    "drive": "tau",
}


def noise(page: NumericPage, snapshot: Snapshot, order: int) -> dict[Symbol, float]:
    """For each coordinate, or each of its rates: what rounding may leave of a zero."""
    engine = page.solution.engine
    sizes = {with_rates([q])[order]: engine.size_of(q) for q in engine.joints}
    largest = max(abs(snapshot.values[name]) / size for name, size in sizes.items())
    return {name: size * (1e-9 * largest + 1e-11) for name, size in sizes.items()}


def unit_cell(unit: Unit) -> str:
    return f"${numbers.unit(unit.text)}$"


def state_view(page: NumericPage) -> dict[str, Any]:
    mechanism, start = page.mechanism, page.start
    floors = [noise(page, start, order) for order in range(3)]
    rows = []
    for q, dimension in mechanism.coordinates.items():
        cells = [f"${page.tex(q)}$"]
        for order, name in enumerate(with_rates([q])):
            value = start.values[name] * (abs(start.values[name]) > floors[order][name])
            cells.append(f"${page.quantity(value, dimension * dim.RATE**order)}$")
        rows.append(cells)
    return {
        "state": rows,
        "assembled": page.symbols(mechanism.dependent),
        "preloads": [
            f"{page.tex(name)}={page.quantity(start.values[name], mechanism.dimension_of(name))}"
            for name in mechanism.static
        ],
        "drives": [
            (page.tex(q), None if drive is None else _force(page, drive, dim.ENERGY / dimension))
            for (q, dimension) in mechanism.coordinates.items()
            if q in start.drives and ((drive := start.drives[q]), True)
        ],
    } | _forces(page)


def _force(page: NumericPage, value: float, dimension: Dimension) -> str:
    unit = handy_unit(page.unit(dimension), value)
    return numbers.quantity(round(value, 10), unit)


def _forces(page: NumericPage) -> dict[str, Any]:
    start, mechanism, cartesian = page.start, page.mechanism, page.cartesian
    held = {name: force for name, force in start.reactions.items() if start.model.rows_of(name)}
    loops = [part for forces in start.constraint_forces for part in forces]
    largest = max((abs(f) for f in (*held.values(), *loops) if f is not None), default=0)
    unit = handy_unit(page.unit(dim.FORCE), largest if largest > 1e-9 else 0)

    def cells(parts: Sequence[float | None]) -> list[str]:
        return [
            "--" if x is None else f"${numbers.number(x * (abs(x) > floor) / unit.in_si)}$"
            for x in parts
        ]

    floor = 1e-8 * largest + 1e-10
    contacts = [(i, f) for i, f in enumerate(mechanism.forces) if isinstance(f, Contact)]
    return {
        "force_unit": unit_cell(unit),
        "reactions": [
            [
                rf"\textsf{{{cartesian.numbers[name]}}}",
                *cells([None, None] if force is None else [force.real, force.imag]),
            ]
            for name, force in held.items()
        ],
        "constraint_forces": [
            (*cartesian.owner(start.model.rows_of(index)[0]), cells(_as_told(c.kind, forces)))
            for index, (c, forces) in enumerate(
                zip(mechanism.constraints, start.constraint_forces, strict=True)
            )
        ],
        "indeterminate": None in (*held.values(), *loops),
        "wheel_loads": [
            (wheel, *cells([load]))
            for index, contact in contacts
            for wheel, load in zip(contact.wheels, start.efforts[index], strict=True)
        ],
    }


def _as_told(kind: str, forces: Sequence[float | None]) -> Sequence[float | None]:
    """The signs of a slot's and a gear's forces would need a diagram."""
    return [x and abs(x) for x in forces] if kind in ("slot", "gear") else forces


def question_view(page: NumericPage, finding: Finding) -> dict[str, Any]:
    question, value = finding.question, finding.value
    name = _name(page, finding)
    dimension = finding.reading.dimension
    ratio = question.quantity == "least_mu" or (
        dimension == dim.NUMBER and not _is_angle(page, finding)
    )
    unit = finding.unit or (Unit("", 1) if ratio else handy_unit(page.unit(dimension), abs(value)))
    if isinstance(value, complex):
        x, y = (part * (abs(part) > 1e-8 * abs(value)) for part in (value.real, value.imag))
        parts = ",\\ ".join(numbers.number(part / unit.in_si) for part in (x, y))
        size = numbers.quantity(abs(value), unit)
        heading = page.quantity(cmath.phase(complex(x, y)), dim.ANGLE)
        lines = [Line(name, numbers.with_unit(f"({parts})" if value else "0", unit.text))]
        lines += [
            Line(f"|{name}|", rf"{size}\quad\text{{at }}{{{heading}}}\text{{ from }}\mathbf{{i}}")
        ] * bool(x and y)
    else:
        lines = [Line(at_extreme(name, question), numbers.quantity(value, unit))]
    return wording(page, question, name) | {
        "result": lines,
        "time": page.seconds(finding.snapshot.time),
        "negative": not isinstance(value, complex) and value < 0,
        "size": question.extreme and isinstance(finding.reading.read(finding.snapshot), complex),
    }


def _is_angle(page: NumericPage, finding: Finding) -> bool:
    """An angle and a ratio have one dimension; a formula that holds a sine is taken for a ratio."""
    subject, coordinates = finding.question.subject, page.mechanism.coordinates
    if not isinstance(subject, Sum):
        return False
    angles = [q for q in subject.symbols if coordinates.get(q) == dim.ANGLE]
    waves = ("sin", "cos", "tan", "exp")
    return bool(angles) and not any(type(atom).__name__ in waves for atom in subject.atoms)


def _name(page: NumericPage, finding: Finding) -> str:
    question, subject = finding.question, finding.question.subject
    vector = isinstance(finding.value, complex)
    if isinstance(subject, Sum):
        return page.tex(subject)
    if question.quantity == "least_mu":
        return r"\mu_{\min}"
    if question.quantity == "normal" and subject in page.wheels:
        return page.wheel_load(str(subject))
    numbers_ = page.cartesian.numbers
    if isinstance(subject, Place):
        stem = "a" if question.quantity == "acceleration" else "v"
        mark = page.letter(subject) or ""
    elif question.quantity == "reaction":
        stem, mark = "R", str(numbers_[subject])
    else:
        wish = "P" if subject in page.travelling else _STEMS[question.quantity]
        wish += f"_{numbers_[subject]}" if subject in numbers_ and "_" not in wish else ""
        if question.quantity.startswith("angular"):
            accent = "dot" if question.quantity == "angular_velocity" else "ddot"
            return symbol_tex(
                f"{page.cartesian.stems['angle']}_{numbers_.get(subject, 0)}_{accent}"
            )
        return symbol_tex(page.namer.copy().fresh(wish, f"{wish}_a").name)
    return (rf"\mathbf{{{stem}}}" if vector else stem) + f"_{{{mark}}}" * bool(mark)
