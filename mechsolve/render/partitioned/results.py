"""The state and the forces at the start, and the answers to the questions."""

import cmath
from typing import Any

from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.quantities import Unit
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.sections.headings import at_extreme, wording
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.verify.partitioned.findings import Finding

_STEMS = {"normal": "N", "friction": "f", "tension": "S"}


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
