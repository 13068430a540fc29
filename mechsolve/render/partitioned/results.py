"""The state and the forces at the start, and the answers to the questions."""

import cmath
from collections.abc import Sequence
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact
from mechsolve.model.quantities import Unit
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.sections.headings import at_extreme, wording
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.partitioned.findings import Finding

_STEMS = {"normal": "N", "friction": "f", "tension": "S"}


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
    rows, at_zero = [], True
    for q, dimension in mechanism.coordinates.items():
        cells = [f"${page.tex(q)}$"]
        for order, name in enumerate(with_rates([q])):
            value = start.values[name] * (abs(start.values[name]) > floors[order][name])
            at_zero &= not value
            cells.append(f"${page.quantity(value, dimension * dim.RATE**order)}$")
        rows.append(cells)
    return {
        "state": rows,
        "at_zero": at_zero,
        "unloaded": not any(abs(f) > 1e-10 for f in start.reactions.values() if f is not None),
        "assembled": page.symbols(mechanism.dependent),
        "preloads": [
            f"{page.tex(name)}={page.quantity(start.values[name], mechanism.dimension_of(name))}"
            for name in mechanism.static
        ],
        "drives": [
            (page.tex(q), None if drive is None else _drive(page, q, drive))
            for q, drive in start.drives.items()
        ],
    } | _forces(page)


def _drive(page: NumericPage, q: Symbol, effort: float) -> str:
    effort, unit = round(effort, 10), page.unit(dim.ENERGY / page.mechanism.coordinates[q])
    return numbers.quantity(effort, page.handy(effort, unit))


def _forces(page: NumericPage) -> dict[str, Any]:
    start, mechanism, cartesian = page.start, page.mechanism, page.cartesian
    held = {name: force for name, force in start.reactions.items() if start.model.rows_of(name)}
    loops = [part for forces in start.constraint_forces for part in forces]
    largest = max((abs(f) for f in (*held.values(), *loops) if f is not None), default=0)
    unit = page.handy(largest if largest > 1e-9 else 0, page.unit(dim.FORCE))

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
    unit = finding.unit or (Unit("", 1) if ratio else page.handy(abs(value), page.unit(dimension)))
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
    quantity, subject = finding.question.quantity, finding.question.subject
    if isinstance(subject, Sum):
        return page.tex(subject)
    if isinstance(subject, Place) or quantity == "reaction":
        stem = {"acceleration": "a", "reaction": "R"}.get(quantity, "v")
        mark = (
            page.letter(subject) if isinstance(subject, Place) else page.cartesian.numbers[subject]
        )
        bold = isinstance(finding.value, complex)
        return (rf"\mathbf{{{stem}}}" if bold else stem) + f"_{{{mark}}}" * bool(mark)
    if quantity == "least_mu":
        return r"\mu_{\min}"
    if quantity == "normal" and subject in page.wheels:
        return page.wheel_load(subject)
    if quantity == "drive":
        return page.drive(symbol(subject))
    number = page.cartesian.numbers.get(subject, 0)
    if quantity.startswith("angular"):
        accent = "dot" if quantity == "angular_velocity" else "ddot"
        return symbol_tex(f"{page.cartesian.stems['angle']}_{number}_{accent}")
    stem = _STEMS[quantity]
    wishes = [f"{stem}_{number}" if number else stem, f"{stem}_a"]
    return symbol_tex(page.namer.copy().fresh(*wishes).name)
