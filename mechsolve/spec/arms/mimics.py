"""Couples a URDF file's mimic joints, and refers what the problem gives them to their leaders.

A value that fits the coupling says nothing new. One that contradicts it can only be meant for a
joint that moves on its own, so that joint is released.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import isclose

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model.drive import Drive
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator, Mimic
from mechsolve.model.questions import Linearization, Setting

FITS = 5e-3  # relatively, for a value that is rounded to three figures
_TIMES = (0.0, 0.013, 0.11, 0.37, 0.83, 1.7, 4.3, 11.0, 47.0)
Settings = Mapping[Symbol, Setting]


def couple(
    arm: Manipulator, mimics: Mapping[int, Mimic], drive: Drive | None
) -> tuple[Manipulator, Drive | None, list[Fault]]:
    """From an arm and a drive in which every joint is free. The faults are warnings."""
    kept, warnings = dict(mimics), []
    while conflict := next(_conflicts(_coupled(arm, kept), drive), None):
        follower, table = conflict
        name, leader = (arm.links[j].coordinate for j in (follower, kept.pop(follower).leader))
        message = f"[{table}] does not let {name} follow {leader}, so it is a joint of its own"
        warnings.append(Fault(message, f"to couple them, remove {name} from there", (table,)))
    arm = _coupled(arm, kept)
    state = None if arm.state is None else _referred(arm, arm.state)
    return replace(arm, state=state), drive and _referred_drive(arm, drive), warnings


def _coupled(arm: Manipulator, mimics: Mapping[int, Mimic]) -> Manipulator:
    """The mimic of a mimic follows the joint at the head of their chain."""

    def resolved(mimic: Mimic | None) -> Mimic | None:
        while mimic and (inner := mimics.get(mimic.leader)):
            offset = mimic.multiplier * inner.offset + mimic.offset
            mimic = Mimic(inner.leader, mimic.multiplier * inner.multiplier, offset)
        return mimic

    links = (replace(link, mimic=resolved(mimics.get(j))) for j, link in enumerate(arm.links))
    return replace(arm, links=tuple(links))


def _conflicts(arm: Manipulator, drive: Drive | None) -> Iterator[tuple[int, str]]:
    """Each follower that is given what its leader does not allow, and the table that gives it."""
    # What each table gives, and what is known of the leaders apart from it.
    tables: dict[str, tuple[Settings, Settings]] = {"state": (arm.state or {}, {})}
    if drive:
        laws = {name: Setting(law) for name, law in drive.time_functions(arm).items()}
        start = {
            name: Setting(law.value.at_zero([TIME])) for name, law in _referred(arm, laws).items()
        }
        # A start that is taken from [state] is judged there.
        state, initial = arm.state or {}, drive.initial or {}
        own = {name: s for name, s in initial.items() if s is not state.get(name)}
        tables |= {"motion": (laws, {}), "initial": (own, start)}
    for j, link in enumerate(arm.links):
        if not link.mimic:
            continue
        for table, (given, known) in tables.items():
            leaders = {name: s.value for name, s in {**_referred(arm, given), **known}.items()}
            for name in given.keys() & with_rates([link.coordinate]):
                if not _fits(arm, given[name].value, arm.mimics[name].subs(leaders)):
                    yield j, table
        leader = arm.links[link.mimic.leader].coordinate
        if drive and link.coordinate in drive.motion and leader in drive.efforts:
            yield j, "motion"


def _fits(arm: Manipulator, given: Sum, wanted: Sum) -> bool:
    for time in _TIMES:
        try:
            first, second = (evaluate(x, {**arm.typical, TIME: time}) for x in (given, wanted))
        except UNDEFINED:
            continue
        if not isclose(first, second, rel_tol=FITS, abs_tol=1e-9):
            return False
    return True


def _referred(arm: Manipulator, given: Settings) -> dict[Symbol, Setting]:
    """Without the followers. A leader that has no value gets the one that a follower's implies."""
    found = {name: setting for name, setting in given.items() if name not in arm.mimics}
    for name, law in arm.mimics.items():
        for leader in law.symbols if name in given else ():
            value = (given[name].value - law.at_zero([leader])) / law.diff(leader)
            found.setdefault(leader, Setting(value))
    return found


def _referred_drive(arm: Manipulator, drive: Drive) -> Drive:
    laws = _referred(arm, {q: Setting(law) for q, law in drive.motion.items()})
    prescribed = with_rates(laws)

    def free(given: Settings) -> dict[Symbol, Setting]:
        return {name: s for name, s in _referred(arm, given).items() if name not in prescribed}

    request = drive.linearization
    return replace(
        drive,
        motion={q: law.value for q, law in laws.items()},
        initial=None if drive.initial is None else free(drive.initial),
        linearization=request and Linearization(free(request.about), _referred(arm, request.hold)),
    )
