"""The simulated motion: its plots, its frames, and the state at its end."""

import math
import re
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.model import dimensions as dim
from mechsolve.model.forces import Contact, Track
from mechsolve.model.quantities import Unit
from mechsolve.model.shapes import Round
from mechsolve.numerics.partitioning.system import Array
from mechsolve.render.partitioned.figures import film
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.plots.history import Energies, Panel, time_plot
from mechsolve.render.tex import numbers
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.partitioned.run import Run
from mechsolve.verify.partitioned.solution import peaks

MOST_PANELS, MOST_CURVES = 5, 4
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
    coordinates, forces = _coordinates(page, run), _forces(page, run)
    energies = Energies(run.energies, names, page.mechanism.units.energy)
    page.plots["history.pdf"] = time_plot(run.times, coordinates, None if forces else energies)
    if forces:
        page.plots["forces.pdf"] = time_plot(run.times, forces, energies)
    frames = film(page, run)
    works = (float(w[-1] * (abs(w[-1]) > 100 * run.drift)) for w in run.energies[2:])
    supplied, lost = (numbers.quantity(w, page.handy(w, energies.unit)) for w in works)
    return facts | {
        "film": frames and frames.tikz,
        "all_shown": sum(len(p.curves) for p in coordinates) == len(page.mechanism.coordinates),
        "forces": list(dict.fromkeys(panel.words for panel in forces)),
        "supplied": supplied,
        "lost": lost,
        "flights": _flights(page, run),
    }


def _energy_names(page: NumericPage, run: Run) -> dict[str, str]:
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


def _history(run: Run, name: Symbol) -> Array:
    return np.array([snapshot.values[name] for snapshot in run.snapshots])


def _coordinates(page: NumericPage, run: Run) -> list[Panel]:
    """Coordinates with one stem share a panel. Wheels that only go round come last."""
    mechanism = page.mechanism
    histories = {q: _history(run, q) for q in mechanism.coordinates}

    def dullness(q: Symbol) -> tuple[bool, bool]:
        steps = np.diff(histories[q])
        wheel = isinstance(mechanism.owners[q].shape, Round) and (steps * steps[-1] > 0).all()
        return bool(wheel or np.ptp(histories[q]) < 1e-7), q not in mechanism.independent

    families: dict[object, list[Symbol]] = {}
    for q in sorted(histories, key=dullness):
        stem = re.sub(r"_.*|\d+$", "", q.name)
        families.setdefault((stem, mechanism.coordinates[q], dullness(q)[0]), []).append(q)
    groups = []
    for family in families.values():
        # Of a long family, a few that are spread over it.
        family = family if len(family) <= 2 * MOST_CURVES else _spread(family)
        groups += [family[k : k + MOST_CURVES] for k in range(0, len(family), MOST_CURVES)]
    return [
        Panel(
            page.unit(mechanism.coordinates[group[0]]),
            {symbol_tex(q.name): histories[q] * (abs(histories[q]).max() > 1e-7) for q in group},
        )
        for group in groups[:MOST_PANELS]
    ]


def _spread(family: list[Symbol]) -> list[Symbol]:
    return [family[round(k)] for k in np.linspace(0, len(family) - 1, MOST_CURVES)]


def _forces(page: NumericPage, run: Run) -> list[Panel]:
    """The wheels' loads, the tracks' tensions and the drives."""
    panels, unit = [], page.unit(dim.FORCE)
    tensions: dict[str, Array] = {}
    for index, force in enumerate(page.mechanism.forces):
        if isinstance(force, Contact | Track):
            efforts = np.array([snapshot.efforts[index] for snapshot in run.snapshots]).T
        if isinstance(force, Contact):
            loads = list(zip(map(page.wheel_load, force.wheels), efforts, strict=True))
            for k in range(0, len(loads), MOST_CURVES):
                panels.append(Panel(unit, dict(loads[k : k + MOST_CURVES]), "load"))
        elif isinstance(force, Track):
            mark = f"{len(tensions) // 2 + 1}," * (len(page.tracks) > 1)
            tensions[rf"S_{{{mark}\max}}"] = efforts.max(axis=0)
            tensions[rf"S_{{{mark}\min}}"] = efforts.min(axis=0)
    panels += [Panel(unit, dict([*tensions.items()][:MOST_CURVES]), "tension")] * bool(tensions)
    for q in page.mechanism.motion if not run.singular_times else ():
        drives = [snapshot.drives[q] for snapshot in run.snapshots]
        if None not in drives:
            own = page.unit(dim.ENERGY / page.mechanism.coordinates[q])
            panels.append(Panel(own, {page.drive(q): np.array(drives, float)}, "drive"))
    return panels[:MOST_PANELS]


def _flights(page: NumericPage, run: Run) -> list[str] | None:
    """The wheels that leave the ground after they have touched it; None without a terrain."""
    contacts = [(i, f) for i, f in enumerate(page.mechanism.forces) if isinstance(f, Contact)]
    found = []
    for index, contact in contacts:
        touching = np.array([snapshot.efforts[index] for snapshot in run.snapshots]).T > 0
        leaves = touching[:, :-1] & ~touching[:, 1:]
        found += [wheel for wheel, own in zip(contact.wheels, leaves, strict=True) if own.any()]
    return found if contacts else None


def _final(page: NumericPage, run: Run) -> list[list[str]]:
    """With only those figures on which two integrations agree."""
    end, sizes = run.snapshots[-1].values, peaks(page.solution.engine, run)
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
