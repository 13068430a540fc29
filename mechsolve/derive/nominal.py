"""The steady motion about which small motions are taken: what the file's inputs do on average."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from sympy import Symbol

from mechsolve.algebra.rates import TIME, ddot, define_with_rates, dot
from mechsolve.algebra.sums import ZERO, Sum, exact, symbols_in, total
from mechsolve.algebra.trig import is_wave, sum_angle_form
from mechsolve.algebra.zero import exactly_zero
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.model.system import System


class Dependence(Enum):
    """How the forces change as a prescribed coordinate runs on."""

    NONE = auto()
    AVERAGED = auto()  # through its sine and cosine, or its growing rate
    OTHER = auto()  # as when it stretches a spring, so that no steady state goes with it


@dataclass(frozen=True)
class Nominal:
    held: dict[Symbol, Sum]  # the steady value of every variable but the free coordinates
    paths: dict[Symbol, Sum]  # of each input and prescribed coordinate, in the steady motion
    laws: dict[Symbol, Sum]  # what each truly does, unless [linearize] holds it
    averaged: tuple[Symbol, ...] = ()  # coordinates that run on, over which forces are averaged
    stopped: tuple[Symbol, ...] = ()  # coordinates that run on, but are held still
    unheld: dict[Symbol, Sum] = field(default_factory=dict)  # the file's laws of what `hold` names

    @property
    def released(self) -> "Nominal":
        """What `hold` names still oscillates about its held value, and so forces the system."""
        laws = {name: self.paths[name] + _oscillation(law) for name, law in self.unheld.items()}
        return replace(self, laws=self.laws | laws)

    def steady(self, row: Sum) -> Sum:
        """An equation without the terms that vary in the steady motion."""
        running = {q: self.paths[q] for q in self.averaged}
        running |= {dot(q): self.paths[q].diff(TIME) for q in self.averaged}
        return constant_part(row.subs(running) if running else row)

    def scaled(self, share: float, changes: Mapping[Symbol, Sum]) -> dict[Symbol, Sum]:
        """The laws, with only this share of their departure from the steady motion."""
        return {
            name: path + (self.laws[name] - path).subs(changes) * exact(own)
            for name, path in self.paths.items()
            for own in [1 if share and name in self.stopped else share]
        }

    def signals(
        self, system: System, share: float, changes: Mapping[Symbol, Sum]
    ) -> dict[Symbol, Sum]:
        """Likewise, with the rates of the prescribed coordinates."""
        found = self.scaled(share, changes)
        for q in found.keys() & system.coordinates.keys():
            found |= define_with_rates(q, found[q])
        return found

    @property
    def departs(self) -> bool:
        """Whether anything that the forces feel varies about the steady motion."""
        departures = (self.laws[name] - path for name, path in self.paths.items())
        return bool(self.averaged) or any(part.opened() for part in departures)


def constant_part(value: Sum) -> Sum:
    """Without the terms that vary with time. The square of a wave leaves its mean."""
    timed = value.part_with([TIME]).opened([TIME])
    varying = timed.part_with([TIME])
    mean = sum_angle_form(varying) if any(map(_has_two_waves, varying)) else ZERO
    return value - value.part_with([TIME]) + timed - varying + mean - mean.part_with([TIME])


def _oscillation(law: Sum) -> Sum:
    terms = (law - constant_part(law)).opened([TIME])
    return total(
        term
        for term in terms
        if all(is_wave(atom) for atom in term.atoms if TIME in symbols_in(atom))
    )


def scaled_in_time(value: Sum, share: float, changes: Mapping[Symbol, Sum]) -> Sum:
    """A force with t in it, with only this share of what varies."""
    steady = constant_part(value)
    return steady + (value - steady).subs(changes) * exact(share) if share else steady


def _has_two_waves(term: Sum) -> bool:
    (monomial,) = term.terms
    return sum(power for atom, power in monomial if is_wave(atom) and TIME in symbols_in(atom)) > 1


def at_rest(system: System, prescribed: Iterable[Symbol]) -> Nominal:
    """With every input and prescribed coordinate at 0."""
    zeros = dict.fromkeys([*system.inputs, *prescribed], ZERO)
    return Nominal(dict.fromkeys(system.variables - {TIME}, ZERO), zeros, zeros)


def nominal_motion(
    system: System,
    functions: Mapping[Symbol, Sum],
    free: Iterable[Symbol],
    request: Linearization,
    dependence: Callable[[Symbol, Sum], Dependence],
) -> Nominal:
    """Each input, rate and acceleration keeps its constant part, unless `hold` says otherwise.

    `dependence` is asked about each coordinate that runs on, and is given its path.
    """
    hold = {name: setting.value for name, setting in request.hold.items()}
    held = dict.fromkeys(sorted(system.variables - {TIME, *free}, key=str), ZERO)
    held |= {name: given.value for name, given in request.about.items() if name in system.rates}
    paths = {name: hold.get(name, constant_part(functions[name])) for name in system.inputs}
    laws = {name: hold.get(name, functions[name]) for name in system.inputs}
    held |= paths
    averaged, stopped = [], []
    for q in (q for q in system.coordinates if q in functions):
        place, speed, gain = (constant_part(functions[s]) for s in (q, dot(q), ddot(q)))
        overridden = q in hold or dot(q) in hold
        if overridden:
            place, speed, gain = hold.get(q, place), hold.get(dot(q), ZERO), ZERO
        path = place + speed * TIME + gain * TIME * TIME / 2
        found = dependence(q, path) if speed or gain else Dependence.NONE
        if found is Dependence.AVERAGED:
            averaged.append(q)
        elif found is Dependence.OTHER:
            if overridden:
                raise never_steady(q)
            stopped.append(q)
            path, speed, gain = place, ZERO, ZERO
        held |= {q: place, dot(q): speed, ddot(q): gain}
        paths[q], laws[q] = path, path if overridden else functions[q]
    unheld = {name: functions[name] for name in paths if name in hold or dot(name) in hold}
    return Nominal(held, paths, laws, tuple(averaged), tuple(stopped), unheld)


def dependence_of(rows: Sequence[Sum], q: Symbol, path: Sum) -> Dependence:
    """From the formulae of the equations."""
    growing = [q, dot(q)] if path.diff(TIME).has([TIME]) else [q]
    if all(exactly_zero(row.diff(name)) for row in rows for name in growing):
        return Dependence.NONE
    factors = (
        (atom, power)
        for row in rows
        for monomial in row.opened(growing).terms
        for atom, power in monomial
        if not symbols_in(atom).isdisjoint(growing)
    )
    simple = all(power > 0 and (is_wave(atom) or atom == dot(q)) for atom, power in factors)
    return Dependence.AVERAGED if simple else Dependence.OTHER


def never_steady(q: Symbol) -> Fault:
    return Fault(
        f"the forces change with {q}, so no state is steady while {q} runs on",
        f"hold it still in [linearize], as hold = {{ {q} = 0 }}; or simulate the motion",
        ("linearize",),
    )
