"""On trees, the numeric engine must agree with the two derivations, whose code it never runs."""

import pytest
from hypothesis import given, settings
from random_mechanisms import mechanism_texts
from support import PLANAR_TREES, mechanism_of, stored

from mechsolve.algebra.rates import dot, with_rates
from mechsolve.model.problem import RouteName
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.statics import with_preloads
from mechsolve.verify.partitioned.virtual_power import VirtualPowerCheck
from mechsolve.verify.solution import solve

SPAN = 0.4  # seconds: too short for a chaotic motion to part the two

STARTED = [
    file
    for file in PLANAR_TREES
    if "\nsymbols" not in (text := file.read_text()) and "[initial]" in text
]


def assert_agreement(problem):
    solution, checks = solve(mechanism_of(problem))
    mechanism = solution.mechanism
    derived = stored(RouteName.TREE, mechanism, solution, checks)
    engine = Engine(with_preloads(mechanism))
    start = engine.start

    for name in with_rates(mechanism.coordinates):
        assert start.values[name] == pytest.approx(derived["initial"][name.name], 1e-8, 1e-9)
    for body, force in derived["reactions"].items():
        assert force is None or start.reactions[body] == pytest.approx(complex(*force), 1e-8, 1e-8)
    for q, drive in start.drives.items():
        assert drive == pytest.approx(derived["drives"][q.name], 1e-8, 1e-8)
    states = [start]
    if trajectory := solution.trajectory:
        time = min(SPAN, trajectory.duration)
        states.append(engine.run(time).at(time))
        names = [*mechanism.independent, *map(dot, mechanism.independent)]
        ours = [states[-1].values[name] for name in names]
        assert ours == pytest.approx(trajectory.at(time).state.tolist(), 1e-6, 1e-6)
    assert [check for check in VirtualPowerCheck(engine).checks(states) if not check.passed] == []


@settings(max_examples=15)
@given(mechanism_texts(duration=0.15))
def test_random_trees(text):
    assert_agreement(text)


@pytest.mark.parametrize("file", STARTED, ids=lambda file: file.stem)
def test_library_trees(file):
    assert_agreement(file)
