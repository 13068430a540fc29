"""The Hessian of a large truss against finite differences."""

import numpy as np
from scipy import sparse

from benchmarks.table import Row, timed
from mechsolve.numerics.trusses.adjoint import Analysis, Design
from mechsolve.numerics.trusses.layout import Layout

BAYS = 100
STEP = 1e-6


def rows() -> list[Row]:
    return [_hessian()]


def _girder() -> tuple[Layout, Design, np.ndarray]:
    """Cross-braced bays on a support at every tenth; the areas vary, and one stress is measured."""
    bay = np.array([[0, 2], [1, 3], [2, 3], [0, 3], [1, 2]])
    held = np.zeros((2 * BAYS + 2, 2), bool)
    held[:2] = held[::20] = True
    layout = Layout(np.concatenate([bay + 2 * index for index in range(BAYS)]), held)
    count, nodes = layout.members, np.arange(len(held))
    positions = np.column_stack([nodes // 2, nodes % 2]).ravel()
    loads = np.column_stack([0 * nodes, -1e4 * (nodes % 2)]).ravel()
    areas = np.random.default_rng(0).uniform(5e-4, 2e-3, count)
    data = np.r_[positions, loads, areas, np.full(count, 2e11), np.zeros(count)]
    first = sparse.csr_array(sparse.identity(len(data), format="csc")[:, layout.data["area"]])
    weights = np.eye(1, layout.response_size, layout.responses["stress"].start + count // 2)
    return layout, Design(data, first), weights


def _hessian() -> Row:
    layout, design, weights = _girder()
    found = {}

    def adjoint() -> None:
        analysis = Analysis(layout, design)
        found["adjoint"] = analysis.hessian(
            weights[0], analysis.gradient(weights).adjoints[0]
        ).total

    def gradient(data: np.ndarray) -> np.ndarray:
        return Analysis(layout, design._replace(data=data)).gradient(weights).total[0]

    def differences() -> None:
        here, columns = gradient(design.data), []
        for place in range(len(design.data))[layout.data["area"]]:
            data = design.data.copy()
            data[place] *= 1 + STEP
            columns.append((gradient(data) - here) / (STEP * design.data[place]))
        found["differences"] = np.array(columns)

    ours, theirs = timed(adjoint, 5), timed(differences)
    error = abs(found["adjoint"] - found["differences"]).max() / abs(found["adjoint"]).max()
    work = f"Hessian of a {layout.members}-member truss by its areas"
    beside = "forward differences of the adjoint gradient"
    return Row(work, beside, ours, theirs, "20 times faster", f"they agree to {error:.0e}")
