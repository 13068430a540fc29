"""The simulated motion: its plots, its frames, and the state at its end."""

import math
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.analyses.partitioned.plots import forces_plot, history_plot
from mechsolve.analyses.partitioned.strobe import strobe_plot
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.document.words import RawTeX
from mechsolve.model import dimensions as dim
from mechsolve.model.forces import Contact
from mechsolve.model.quantities import Unit
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.tex import numbers
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.verify.partitioned.solution import peaks

MOST_FIGURES = 7
SETTLED = 1e-3  # with more doubt than this, the final state is not worth giving


def view(page: NumericPage) -> dict[str, Any]:
    run = page.solution.run
    assert run
    names = _energy_names(page, run)
    facts: dict[str, Any] = {
        "duration": page.seconds(run.duration),
        "names": names,
        "final": _final(page, run) if page.solution.doubt < SETTLED else None,
    }
    if page.brief:
        return facts
    letters = EnergyNames.of(page.new, *(bool(names[key]) for key in ("U", "supplied", "lost")))
    loads = {wheel: RawTeX(f"${page.wheel_load(wheel)}$") for wheel in page.wheels}
    works = (float(w[-1] * (abs(w[-1]) > 100 * run.drift)) for w in run.energies[2:])
    supplied, lost = (
        numbers.quantity(w, page.handy(w, page.mechanism.units.energy)) for w in works
    )
    return facts | {
        "film": page.write.converted(strobe_plot(page.new, run)),
        "coordinates": page.write.converted(history_plot(page.new, run, letters)),
        "forces": page.write.converted(forces_plot(page.new, run, letters, loads)),
        "supplied": supplied,
        "lost": lost,
        "flights": _flights(page, run),
    }


def _energy_names(page: NumericPage, run: PartitionedTrajectory) -> dict[str, str]:
    letters, sizes = page.energy_names, abs(run.energies).max(axis=1)
    _, stored, supplied, lost = (sizes > 1e-7 * sizes.max() + 1e-12).tolist()
    work = letters["W"]
    names = {
        "T": letters["T"],
        "U": letters["U"] * stored,
        "supplied": (rf"{work}_{{\mathrm{{in}}}}" if lost else work) * supplied,
        "lost": (rf"{work}_{{\mathrm{{d}}}}" if supplied else work) * lost,
    }
    stores = "+".join(filter(None, (names["T"], names["U"])))
    return names | {"balance": stores + f"-{work}" * (supplied or lost)}


def _flights(page: NumericPage, run: PartitionedTrajectory) -> list[str] | None:
    """The wheels that leave the ground after they have touched it; None without a terrain."""
    contacts = [(i, f) for i, f in enumerate(page.mechanism.forces) if isinstance(f, Contact)]
    found = []
    for index, contact in contacts:
        touching = np.array([snapshot.efforts[index] for snapshot in run.instants]).T > 0
        leaves = touching[:, :-1] & ~touching[:, 1:]
        found += [wheel for wheel, own in zip(contact.wheels, leaves, strict=True) if own.any()]
    return found if contacts else None


def _final(page: NumericPage, run: PartitionedTrajectory) -> list[list[str]]:
    """With only those figures on which two integrations agree."""
    end, sizes = run.instants[-1].values, peaks(page.solution.engine, run)
    share = max(page.solution.doubt, 10.0**-MOST_FIGURES / 2)

    def cell(name: Symbol, unit: Unit) -> str:
        value, doubt = end[name] / unit.in_si, share * sizes[name] / unit.in_si
        place = math.ceil(math.log10(doubt))
        if not (rounded := round(value, -place)):
            return "$0$"
        digits = min(math.floor(math.log10(abs(rounded))) - place + 1, MOST_FIGURES)
        return f"${numbers.with_unit(numbers.number(value, digits), unit.text)}$"

    return [
        [f"${page.tex(q)}$", cell(q, page.unit(own)), cell(dot(q), page.unit(own * dim.RATE))]
        for q, own in page.mechanism.coordinates.items()
    ]
