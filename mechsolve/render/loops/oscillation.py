"""Small oscillations of a linkage about its equilibrium."""

import math
from typing import Any

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import root
from mechsolve.algebra.tidy import simplest
from mechsolve.model import dimensions as dim
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.work import variation
from mechsolve.render.sections.frequencies import verdict_in_symbols
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import signed_sum
from mechsolve.verify.loops.linear import Oscillation

_NAMES = ("M", "C", "K")


def view(page: LinkagePage) -> dict[str, Any]:
    about, linkage = page.worked.oscillation, page.linkage
    assert about is not None
    vibration, kept, numeric = about.vibration, linkage.independent, linkage.has_numbers
    values = page.values | about.position
    single = len(kept) == 1
    return {
        "numeric": numeric,
        "position": [page.stated(q, values) for q in about.position] if numeric else [],
        "exact": [f"{page.tex(q)}={page.tex(value)}" for q, value in about.exact.items()],
        "kept": page.symbols(kept),
        "ratios": _ratios(page, about) if numeric else [],
        "equation": _equation(page, about) if single else None,
        "matrices": _matrices(page, about) if numeric and not single else [],
        "formula": _frequency(page, about) if single and about.formulae else None,
        "verdict": verdict_in_symbols(page, *about.formulae[1:])
        if about.formulae and not numeric
        else None,
        "stable": vibration.stable,
        "neutral": vibration.stable and len(vibration.frequencies) < len(kept),
        "modes": _modes(page, about) if numeric else [],
    }


def _ratios(page: LinkagePage, about: Oscillation) -> list[str]:
    kept = page.linkage.independent
    return [
        variation(page, q, dict(zip(kept, row.tolist(), strict=True)))
        for q, row in zip(about.position, about.ratios, strict=True)
        if q not in kept
    ]


def _times(number: str, tex: str) -> str:
    return tex if number == "1" else rf"{number}\,{tex}"


def _entries(page: LinkagePage, about: Oscillation) -> list[list[list[str]]]:
    units = [page.linkage.coordinates[q] for q in page.linkage.independent]
    matrices = (about.vibration.mass, about.vibration.damping, about.vibration.stiffness)
    return [
        [
            [
                page.coherent(
                    entry * (abs(entry) > 1e-11 * abs(matrix).max()), dim.ENERGY / row_unit / unit
                )
                for entry, unit in zip(row, units, strict=True)
            ]
            for row, row_unit in zip(matrix, units, strict=True)
        ]
        for matrix in matrices
    ]


def _equation(page: LinkagePage, about: Oscillation) -> list[Line]:
    (q,) = page.linkage.independent
    changes = [rf"\delta {page.tex(name)}" for name in (ddot(q), dot(q), q)]
    lines = []
    if about.formulae:
        terms = (
            (entry.negative, rf"{page.math.factor(-entry if entry.negative else entry)}\,{tex}")
            for ((entry,),), tex in zip(about.formulae, changes, strict=True)
            if entry
        )
        lines.append(Line(signed_sum(terms), "0"))
    if page.linkage.has_numbers:
        terms = (
            (number.startswith("-"), _times(number.lstrip("-"), tex))
            for ((number,),), tex in zip(_entries(page, about), changes, strict=True)
            if number != "0"
        )
        lines.append(Line(signed_sum(terms), "0"))
    return lines


def _matrices(page: LinkagePage, about: Oscillation) -> list[str]:
    named = zip(_NAMES, _entries(page, about), strict=True)
    return [
        rf"\mathbf{{{name}}}={display.matrix(entries).tex}"
        for name, entries in named
        if name != "C" or about.vibration.damping.any()
    ]


def _frequency(page: LinkagePage, about: Oscillation) -> str | None:
    ((mass,),), _, ((stiffness,),) = about.formulae
    signs = page.linkage.signs.at(about.vibration.values)
    if (
        not about.vibration.frequencies
        if page.linkage.has_numbers
        else signs.of(stiffness) in (0, -1)
    ):
        return None
    return page.math(root(simplest(stiffness / mass, signs.given)))


def _modes(page: LinkagePage, about: Oscillation) -> list[dict[str, Any]]:
    vibration, several = about.vibration, len(about.vibration.frequencies) > 1
    damped = bool(vibration.damping.any())
    return [
        {
            "name": rf"\omega_{{{k + 1 if several else 'n'}}}",
            "value": f"{page.quantity(frequency, dim.RATE)}",
            "hertz": numbers.with_unit(numbers.number(frequency / math.tau), "Hz"),
            "shape": [numbers.number(x, trim=True) for x in vibration.shapes[k]]
            if vibration.shapes
            else None,
            "zeta": numbers.number(vibration.damping_ratios[k])
            if damped and vibration.shapes
            else None,
        }
        for k, frequency in enumerate(vibration.frequencies)
    ]
