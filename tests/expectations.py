"""Compares results with a case's independent answers."""

import json
import random

import numpy as np
import pytest

from mechsolve.algebra.numeric import evaluate
from mechsolve.spec.expressions import canonical, parse
from mechsolve.spec.source import read_source
from mechsolve.spec.translate import to_sum
from mechsolve.spec.units import read_quantity

# The answers carry ten digits; those at the end of a simulation carry another integrator's error.
RTOL, RTOL_FINAL, FLOOR = 1e-7, 1e-5, 1e-9


def expected_for(case):
    own = case.with_suffix(".expected.json")
    return json.loads((own if own.exists() else case.with_name("expected.json")).read_text())


def assert_results(case, results, expected):
    expected = {k: v for k, v in expected.items() if k not in ("source", "exit")}
    rtol, rtol_final = expected.pop("rtol", RTOL), expected.pop("rtol_final", RTOL_FINAL)
    for name, formula in expected.pop("accelerations", {}).items():
        for seed in range(4):
            ours, theirs = (
                _at(case, text, seed) for text in (results["accelerations"][name], formula)
            )
            assert ours == pytest.approx(theirs, rel=RTOL), name
    for key, wanted in expected.items():
        if key in ("initial", "final"):
            _assert_state(results[key], wanted, rtol_final if key == "final" else rtol)
        else:
            _assert_close(results[key], wanted, rtol, key)


def _assert_state(found, wanted, rtol):
    """Positions, rates and accelerations are each judged against the largest of their kind."""
    for order in range(3):
        names = [n for n in wanted if n.endswith("_dot") + 2 * n.endswith("_ddot") == order]
        _assert_close([found[n] for n in names], [wanted[n] for n in names], rtol, names)


def _assert_close(found, wanted, rtol, where):
    if isinstance(wanted, dict):
        for key, value in wanted.items():
            _assert_close(found[key], value, rtol, f"{where}.{key}")
    elif isinstance(wanted, list) and any(isinstance(entry, dict) for entry in wanted):
        for index, (ours, theirs) in enumerate(zip(found, wanted, strict=True)):
            _assert_close(ours, theirs, rtol, f"{where}.{index}")
    elif wanted is None or isinstance(wanted, bool | str):
        assert found == wanted, where
    else:
        assert np.shape(found) == np.shape(wanted), where
        allowed = rtol * np.abs(wanted).max(initial=0) or FLOOR
        assert np.abs(np.subtract(found, wanted)).max(initial=0) <= allowed, (where, found, wanted)


def _at(case, formula, seed):
    """The formula's value at a seeded point, with derived parameters and inputs written out."""
    data = read_source(case).data
    given = data.get("parameters", {}) | data.get("inputs", {})
    defined = {canonical(name): raw for name, raw in given.items() if not read_quantity(raw)}

    def value(text):
        tree = to_sum(parse(text))
        return evaluate(tree, {name: of_name(name.name) for name in tree.symbols})

    def of_name(name):
        if name in defined:
            return value(defined[name])
        sign = -1 if seed % 2 and name.endswith("_dot") else 1
        return sign * random.Random(f"{seed}{name}").uniform(0.5, 1.5)

    return value(formula)
