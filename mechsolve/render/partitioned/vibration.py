"""The equilibrium, and the small motions about it."""

import math
from typing import Any

import numpy as np

from mechsolve.model import dimensions as dim
from mechsolve.render.partitioned.matrices import in_numbers
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.sections.frequencies import frequency_symbol
from mechsolve.render.tex import numbers

MOST_SHAPES = 8


def view(page: NumericPage) -> dict[str, Any]:
    balance, mechanism = page.solution.balance, page.mechanism
    assert balance
    linear, kept = balance.vibration, mechanism.independent
    units = [mechanism.units.coherent(mechanism.coordinates[q]) for q in kept]
    sizes, names = np.array([unit.in_si for unit in units]), [page.tex(q) for q in kept]
    scale = np.outer(sizes, sizes) / mechanism.units.coherent(dim.ENERGY).in_si
    inertias = np.sqrt(np.outer(linear.mass.diagonal(), linear.mass.diagonal()))
    matrices = {}
    for word, matrix in (
        ("mass", linear.mass),
        ("damping", linear.damping),
        ("stiffness", linear.stiffness),
    ):
        if matrix.any():
            relative = abs(matrix) / inertias
            clean = np.where(relative > 1e-7 * relative.max(), matrix, 0) * scale
            matrices[word] = in_numbers(clean, page.symbols(kept), names)
    ratios = linear.damping_ratios if linear.damping.any() else []
    shapes = [_largest_one(shape / sizes) for shape in linear.shapes[:MOST_SHAPES]]
    return {
        "position": [
            f"{page.tex(q)}={page.quantity(value * (abs(value) > 1e-9), mechanism.coordinates[q])}"
            for q, value in balance.position.items()
        ],
        "at_zero": not any(abs(value) > 1e-9 for value in balance.position.values()),
        "matrices": matrices if all(matrices.values()) else {},
        "damped": bool(linear.damping.any()),
        "omega": frequency_symbol(page),
        "frequencies": [numbers.number(value) for value in linear.frequencies],
        "hertz": [numbers.number(value / math.tau) for value in linear.frequencies],
        "ratios": [numbers.number(round(value, 7)) for value in ratios],
        "gyroscopic": linear.gyroscopic,
        "classical": linear.classical,
        "count": len(kept),
        "shapes": [[f"${name}$", *row] for name, *row in zip(names, *shapes, strict=True)]
        * bool(shapes),
        "stable": linear.stable,
        "drifts": bool((linear.roots == 0).any()),
        "growing": int((linear.roots.real > 0).sum()),
    }


def _largest_one(shape: np.ndarray) -> list[str]:
    parts = shape / shape[abs(shape / abs(shape).max()).round(6).argmax()]
    return [f"${part + 0:.3f}$" if part % 1 else f"${part + 0:.0f}$" for part in parts.round(3)]
