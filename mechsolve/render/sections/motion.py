"""What stays constant in the motion, and the simulation."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.analyses.trees.plots import history_plot, strobe_plot
from mechsolve.derive.conservation import Conserved
from mechsolve.model import dimensions as dim
from mechsolve.render.latex.plots import two_plots
from mechsolve.render.page import Page
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import BREAK
from mechsolve.simulate.dynamics import DISSIPATIVE, powers
from mechsolve.simulate.trajectory import Trajectory

MOST_SWITCHES = 6  # of sticking and slipping, that the text lists


def conserved_view(page: Page) -> dict[str, Any]:
    start = page.solution.start if page.mechanism.initial else None
    return {
        "quantities": [_conserved(page, quantity, start) for quantity in page.solution.conserved],
        "names": page.energy_names,
        "valued": bool(start),
    }


def _conserved(
    page: Page, quantity: Conserved, start: dict[Symbol, float] | None
) -> dict[str, Any]:
    first, *others = quantity.weights
    if quantity.kind == "momentum" and not others:
        name = f"p_{{{page.tex(first)}}}"
    else:
        name = page.fresh({"energy": "E", "Jacobi": "h", "momentum": "p"}[quantity.kind])
    value, units = page.derivation.finished(quantity.value), page.mechanism.units
    text = page.math.whole(value)
    if start:
        energy = quantity.dimension == dim.ENERGY
        unit = units.energy if energy else units.coherent(quantity.dimension)
        text += f"{BREAK}={numbers.quantity(round(evaluate(value, start), 12), unit)}"
    return {
        "kind": quantity.kind,
        "coordinates": page.symbols(list(quantity.weights)),
        "turns": page.mechanism.coordinates[first] == dim.ANGLE,
        "lines": [Line(name, text, page.label("conserved", name))],
    }


def simulation_view(page: Page) -> dict[str, Any]:
    run, mechanism, derivation = page.solution.trajectory, page.mechanism, page.derivation
    assert run is not None and page.solution.start is not None
    letters = page.energy_names
    supplied, lost = map(bool, powers(derivation))
    work = letters["W"]
    names = {
        "T": letters["T"],
        "U": letters["U"] * bool(derivation.lagrange.potential),
        "supplied": (rf"{work}_{{\mathrm{{in}}}}" if lost else work) * supplied,
        "lost": (rf"{work}_{{\mathrm{{d}}}}" if supplied else work) * lost,
    }
    names["balance"] = "+".join(filter(None, (names["T"], names["U"]))) + f"-{work}" * (
        supplied or lost
    )
    shown = EnergyNames.of(page.new, bool(names["U"]), supplied, lost)
    energy, energies = mechanism.units.energy, run.energies
    scale = float(abs(energies).max())

    def joules(value: float) -> str:
        return numbers.quantity(value if abs(value) > 1e-9 * scale else 0, energy)

    return {
        "names": names,
        "duration": page.seconds(run.duration),
        "tolerance": numbers.number(run.tolerance, trim=True).removeprefix(r"1\times"),
        "at_rest": not any(page.solution.start[dot(q)] for q in mechanism.coordinates),
        "ranges": [_range(page, run, q) for q in mechanism.independent[:4]],
        "switches": _switches(page, run),
        "initial_energy": joules(energies[0, 0] + energies[1, 0]),
        "supplied": joules(energies[2, -1]),
        "lost": joules(energies[3, -1]),
        "losses": list(
            dict.fromkeys(e.kind for e in derivation.lagrange.efforts if e.kind in DISSIPATIVE)
        ),
        "drift": numbers.with_unit(numbers.power_of_ten(run.drift / energy.in_si), energy.text),
        "history": page.write.converted(history_plot(page.new, run, shown)),
        "strobe": page.write.converted(strobe_plot(page.new, run)),
        "two_plots": two_plots,
    }


def _range(page: Page, run: Trajectory, q: Symbol) -> dict[str, Any]:
    (history,) = run.history([Sum.of(q)])
    steps = history[1:] - history[:-1]
    size = float(abs(history).max())
    dimension = page.mechanism.coordinates[q]

    def text(value: float) -> str:
        return page.quantity(value if abs(value) > 1e-7 * size + 1e-13 else 0, dimension)

    rises, falls = steps.min() >= -1e-9 * size, steps.max() <= 1e-9 * size
    return {
        "symbol": page.tex(q),
        "trend": "stays" if rises and falls else "rises" if rises else "falls" if falls else None,
        "first": text(history[0]),
        "last": text(history[-1]),
        "least": text(history.min()),
        "greatest": text(history.max()),
    }


def _switches(page: Page, run: Trajectory) -> list[dict[str, Any]]:
    found = []
    for index, contact in enumerate(page.derivation.friction_contacts):
        changes, last = [], None
        for segment in run.segments:
            if segment.mode.slips[index] != last:
                changes.append(
                    {
                        "time": page.seconds(segment.start),
                        "before": last,
                        "mode": segment.mode.slips[index],
                    }
                )
            last = segment.mode.slips[index]
        shown = changes if len(changes) <= MOST_SWITCHES else [changes[0], changes[-1]]
        found.append({"body": contact.body, "changes": shown, "skipped": len(changes) - len(shown)})
    return found
