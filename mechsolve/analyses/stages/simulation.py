"""The simulation of a motion that has several stages, or that a contact ends, on any route."""

from dataclasses import replace

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.simulation import readings, strobes
from mechsolve.analyses.simulation.plots import EnergyNames, History, energy_panel, history_panel
from mechsolve.analyses.simulation.view import (
    Illustration,
    Integration,
    Simulation,
    SimulationKey,
    heading,
)
from mechsolve.analyses.stages.holders import force_name, holder
from mechsolve.analyses.stages.page import contacts_page, page_of
from mechsolve.analyses.stages.view import MOST_LISTED
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.plots import Panel, Plot, Rule, Stack, Strobe, Style
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.contacts import OneSided
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.stages import Stages

MOST_PANELS, MOST_FORCES, MOST_RULES = 2, 3, 8
FRAMES, SAMPLES = 8, 200


def view(page: MechanismPage, stages: Stages) -> Simulation:
    run = stages.simulation
    assert run is not None
    pages = [page, *(page_of(page, later.stage, later.derivation) for later in stages.later)]
    last = run.stage_at(run.duration)
    own, mechanism = pages[run.stages.index(last)], last.dynamics.mechanism

    def rounded(name: Symbol, value: float) -> Math:
        return own.quantity(value, mechanism.dimension_of(name))

    ends = [name for q in mechanism.independent[:MOST_LISTED] for name in (q, dot(q))]
    final = readings.final_state(own, run.parts[last], ends, rounded)
    names, duration = EnergyNames.in_motion(page, run), readings.duration(page, run)
    words = (
        Phrase("simulation.loads", driven=bool(mechanism.motion)),
        Phrase("simulation.any_losses"),
    )
    if jumps := any(stage.record for stage in run.stages):
        words = Phrase("simulation.in_events"), Phrase("simulation.lost_in_events")
    remarks = []
    if (ending := run.ending) and ending.contact:
        time = readings.moment(page, ending.time, run.times[-1])
        who = holder(contacts_page(page, run.stages[-1]), ending.contact)
        remarks.append(Phrase("contacts.ending", holder=who, cause=ending.cause, time=time))
    freed = dict.fromkeys(contact for stage in run.stages for contact in stage.freed)
    contacts = [own for own in freed if any(own not in stage.freed for stage in run.parts)]
    if page.mechanism.events:  # which change the list of contacts
        contacts = []
    derivation = getattr(page, "derivation", None)
    forces = {own: force_name(page, derivation, own) for own in contacts[:MOST_FORCES]}
    caption = Phrase("contacts.history", duration=duration, forces=list(forces.values()))
    few = len(page.mechanism.bodies) <= MOST_LISTED
    return Simulation(
        heading(released=False),
        duration,
        Integration(readings.tolerance(page, run)),
        method=Phrase("contacts.in_stages", jumps=jumps) if run.stages[1:] else None,
        final=final,
        remarks=remarks,
        energy=readings.energy_balance(page, run, names, words),
        history=Illustration(Plot("history", lambda: _history(pages, run, forces, names)), caption),
        strobe=Plot("strobe", lambda: _strobe(page, run)) if few else None,
        answers=SimulationKey(duration, final, remarks),
    )


def _history(
    pages: list[MechanismPage], run: Trajectory, forces: dict[OneSided, Name], names: EnergyNames
) -> Stack:
    shown: dict[Symbol, MechanismPage] = {}
    for stage in run.parts:
        mechanism, page = stage.dynamics.mechanism, pages[run.stages.index(stage)]
        for q in (mechanism.independent or tuple(mechanism.coordinates))[:MOST_LISTED]:
            shown.setdefault(q, page)
    groups: dict[object, list[History]] = {}
    for (q, page), values in zip(shown.items(), run.history(list(map(Sum.of, shown))), strict=True):
        dimension = page.system.coordinates[q]
        group = groups.setdefault(q if len(shown) <= MOST_PANELS else dimension, [])
        group.append(History(page.name(q), pages[0].unit(dimension), values))
    for contact, name in forces.items():
        read = run.by_stage(lambda stage, own=contact: stage.force_of(own))  # type: ignore[misc]
        values = np.array(list(map(read, run.instants)))
        if np.isfinite(values).all():
            groups.setdefault(dim.FORCE, []).append(History(name, pages[0].unit(dim.FORCE), values))
    panels = [_trimmed(history_panel(run.times, group)) for group in groups.values()]
    panels.append(energy_panel(run.times, run.energies, names, pages[0].system.units.energy))
    rules = [Rule(stage.time, Style.EVENT, upright=True) for stage in run.stages if stage.time]
    return Stack([replace(panel, rules=rules[:MOST_RULES]) for panel in panels])


def _trimmed(panel: Panel) -> Panel:
    """A coordinate is drawn in those stages that have it."""
    curves = [replace(c, x=c.x[~np.isnan(c.y)], y=c.y[~np.isnan(c.y)]) for c in panel.curves]
    return replace(panel, curves=curves)


def _strobe(page: MechanismPage, run: Trajectory) -> Strobe:
    # Only a drawing pays for shapely.
    from mechsolve.analyses.simulation.planar_strobes import overlay
    from mechsolve.figures.true_scale.poses import poser

    posed, bodies = poser(run), page.mechanism.bodies
    times = np.linspace(0, run.duration, FRAMES + 1).tolist()
    motion = list(map(posed, [*run.instants[:: len(run.times) // SAMPLES + 1], run.instants[-1]]))
    paths = {
        name: np.array([pose.position(bodies[name].com) for pose in motion]) for name in bodies
    }
    traced = bodies[max(bodies, key=lambda name: round(abs(np.diff(paths[name])).sum(), 9))]
    poses = [posed(run.at(time)) for time in times]
    span = {"step": strobes.interval(page, times), "until": strobes.seconds(page, times[-1])}
    caption = Phrase("plots.overlay_caption", traced=page.point(traced.com), **span)
    return Strobe(overlay(page, times, poses, traced, paths[traced.name]), caption)
