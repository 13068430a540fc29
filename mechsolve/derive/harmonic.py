"""Recognises a forcing that is one sine wave, and writes it as a phasor."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol, default_sort_key

from mechsolve.algebra.rates import TIME, define_with_rates
from mechsolve.algebra.sums import ZERO, Sum, inside, power_of, symbol, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER, cos, is_wave, sin, sum_angle_form
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import LinearModel
from mechsolve.model import dimensions as dim
from mechsolve.model.system import System

Phasor = tuple[Sum, Sum]  # in phase with the reference wave, and a right angle ahead of it
SWEEP = symbol("_sweep")  # the forcing frequency over its given value
_OF_TIME = (dim.RATE, dim.DURATION, dim.SPEED, dim.NUMBER, None)


@dataclass(frozen=True)
class Wave:
    """The sine or cosine from which phases count, and how to change its frequency."""

    atom: Expr
    frequency: Sum
    scaling: dict[Symbol, Sum]  # of the parameters that follow SWEEP, or else of time


@dataclass(frozen=True)
class Excitation:
    forcing: list[Phasor]  # these hold SWEEP


def waves_in(laws: Iterable[Sum]) -> list[Expr]:
    """The sines and cosines of time, however deep they lie; those at the top come first."""
    laws = list(laws)
    top = (atom for law in laws for atom in sorted(law.opened().atoms, key=default_sort_key))
    deep = (
        atom
        for law in laws
        for atom in sorted(law.expr.atoms(sympy.sin, sympy.cos), key=default_sort_key)
    )
    return [atom for atom in (*top, *deep) if is_wave(atom) and inside(atom).has([TIME])]


def reference_wave(system: System, laws: Iterable[Sum], fixed: Collection[Symbol]) -> Wave | None:
    """`fixed` are the parameters of the vibrating system itself, as far as they are known."""
    waves = waves_in(laws)
    if not waves or (frequency := inside(waves[0]).diff(TIME)).has(system.variables):
        return None
    return Wave(waves[0], frequency, _scaling(system, frequency, fixed))


def _scaling(system: System, frequency: Sum, fixed: Collection[Symbol]) -> dict[Symbol, Sum]:
    """Scale the parameter that sets the frequency, and all that is derived from it.

    In ω = 2πf that is f, but in ω = 0.8 √(k/m) it is ω. Without one, speed up the clock.
    """

    def with_followers(name: Symbol, power: int) -> dict[Symbol, Sum]:
        found = {name: Sum.of(name) * Sum.of(SWEEP) ** power}
        for _ in system.parameters:
            derived = {
                own: parameter.definition.subs(found)
                for own, parameter in system.parameters.items()
                if own != name and parameter.definition and parameter.definition.has(found)
            }
            if derived.items() <= found.items():
                break
            found |= derived
        return found

    def setters(value: Sum) -> list[tuple[Symbol, int]]:
        names = sorted(value.symbols, key=default_sort_key)
        return [
            (s, power) for power in (1, -1) for s in names if value.diff(s) * s == value * power
        ]

    def apart(setter: tuple[Symbol, int]) -> bool:
        return with_followers(*setter).keys().isdisjoint(fixed)

    first = sorted(setters(frequency), key=lambda setter: not apart(setter))
    if not first:
        return {TIME: Sum.of(TIME) * SWEEP}
    name, power = first[0]
    while (definition := system.parameters[name].definition) is not None:
        deeper = [(s, own * power) for s, own in setters(definition)]
        # A length or a mass in the definition belongs to the system, even if it is not `fixed`.
        deeper = [s for s in deeper if apart(s) and system.dimension_of(s[0]) in _OF_TIME]
        if not deeper:
            break
        name, power = deeper[0]
    return with_followers(name, power)


def forcing_wave(equations: Governing, model: LinearModel) -> Wave | None:
    system, functions = equations.system, equations.time_functions
    motions = [law for q, law in functions.items() if q in system.coordinates]
    driving = [functions[name] for name in functions if any(f.has([name]) for f in model.forcing)]
    forcing = [force.subs(functions) for force in model.forcing]
    entries = (entry for row in (*model.mass, *model.damping, *model.stiffness) for entry in row)
    fixed = {name for entry in entries for name in entry.symbols}
    return reference_wave(system, motions + driving + forcing, fixed)


def excitation(equations: Governing, model: LinearModel, wave: Wave) -> Excitation | None:
    system, functions, scaling = equations.system, equations.time_functions, wave.scaling
    prescribed = [q for q in system.coordinates if q in functions]
    swept = {name: functions[name].subs(scaling) for name in system.inputs}
    for q in prescribed:
        swept |= define_with_rates(q, functions[q].subs(scaling))
    (reference,) = power_of(wave.atom).subs(scaling).atoms
    phasors = [_phasor(force.subs(scaling).subs(swept), reference) for force in model.forcing]
    found = [phasor for phasor in phasors if phasor is not None]
    if len(found) < len(phasors) or not any(any(phasor) for phasor in found):
        return None
    return Excitation(found)


def shaking(system: System, laws: Mapping[Symbol, Sum], wave: Wave) -> dict[Symbol, Phasor]:
    """Of the prescribed coordinates that follow the wave. They hold SWEEP."""
    (reference,) = power_of(wave.atom).subs(wave.scaling).atoms
    swept = {q: laws[q].subs(wave.scaling) for q in system.coordinates if q in laws}
    return {q: own for q, law in swept.items() if (own := _phasor(law, reference)) and any(own)}


def _phase(wave: Expr) -> Sum:
    return inside(wave) - (QUARTER if isinstance(wave, sympy.sin) else ZERO)


def _phasor(value: Sum, reference: Expr) -> Phasor | None:
    """None if the value is not a constant plus waves of the reference's frequency."""
    timed = value.part_with([TIME]).opened([TIME]).part_with([TIME])
    if any(len([a for a in term.atoms if TIME in a.free_symbols]) > 1 for term in timed):
        timed = sum_angle_form(timed).part_with([TIME])
    parts = []
    for term in timed:
        (wave, *others) = (atom for atom in term.atoms if TIME in atom.free_symbols)
        size = term * power_of(wave, -1)
        if others or not is_wave(wave) or size.has([TIME]):
            return None
        leads = [_phase(wave) * sign - _phase(reference) for sign in (1, -1)]
        lead = next((lead for lead in leads if not lead.has([TIME])), None)
        if lead is None:
            return None
        parts.append((size * cos(lead), size * sin(lead)))
    return tidy(total(a for a, _ in parts)), tidy(total(b for _, b in parts))
