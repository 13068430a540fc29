"""Recognises a forcing that is one sine wave, and writes it as a phasor."""

from dataclasses import dataclass

import sympy
from sympy import Expr, default_sort_key

from mechsolve.algebra.rates import TIME, define_with_rates
from mechsolve.algebra.sums import ZERO, Sum, inside, power_of, symbol, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER, cos, is_wave, sin, sum_angle_form
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.linearization import LinearModel

Phasor = tuple[Sum, Sum]  # in phase with the reference wave, and a right angle ahead of it
SWEEP = symbol("_sweep")  # the forcing frequency over its given value


@dataclass(frozen=True)
class Excitation:
    wave: Expr  # the sine or cosine from which phases count
    frequency: Sum
    forcing: list[Phasor]  # these hold SWEEP
    motions: dict[sympy.Symbol, Phasor]  # of the prescribed coordinates that shake


def excitation(derivation: Derivation, model: LinearModel) -> Excitation | None:
    mechanism = derivation.mechanism
    functions = mechanism.time_functions
    driving = [functions[name] for name in functions if any(f.has([name]) for f in model.forcing)]
    forcing = [force.subs(functions) for force in model.forcing]
    laws = [mechanism.motion[q] for q in mechanism.motion] + driving + forcing
    waves = [
        atom
        for law in laws
        for atom in sorted(law.opened().atoms, key=default_sort_key)
        if is_wave(atom) and inside(atom).has([TIME])
    ]
    if not waves or (frequency := inside(waves[0]).diff(TIME)).has([TIME]):
        return None
    # To sweep, scale a parameter that sets the frequency; without one, speed up the clock.
    setters = [s for s in frequency.symbols if frequency.diff(s) * s == frequency]
    name = min(setters, key=default_sort_key, default=TIME)
    scaling = {name: Sum.of(name) * SWEEP}
    swept = {s: given.definition.subs(scaling) for s, given in mechanism.inputs.items()}
    for q in mechanism.motion:
        swept |= define_with_rates(q, functions[q].subs(scaling))
    (reference,) = power_of(waves[0]).subs(scaling).atoms
    phasors = [_phasor(force.subs(scaling).subs(swept), reference) for force in model.forcing]
    found = [phasor for phasor in phasors if phasor is not None]
    if len(found) < len(phasors) or not any(any(phasor) for phasor in found):
        return None
    motions = {q: p for q in mechanism.motion if (p := _phasor(swept[q], reference)) and any(p)}
    return Excitation(waves[0], frequency, found, motions)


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
