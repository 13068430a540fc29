"""Linkages for the tests, and answers for them by plain geometry."""

import cmath
import math
from functools import cache

from support import LIBRARY, library_file, mechanism_of, stored

from mechsolve.model.problem import RouteName
from mechsolve.verify.loops.solution import solve

CHAPTER = [file.stem for file in LIBRARY if file.parent.name == "7-linkages"]


@cache
def solved_with_checks(problem):
    """A problem of the library by its name, or any as text."""
    solution, checks = solve(mechanism_of(problem if "\n" in problem else library_file(problem)))
    assert solution, [check for check in checks if not check.passed]
    return solution, checks


def solved(problem):
    return solved_with_checks(problem)[0]


def changed(name, *replacements):
    """A problem of the library without its answers, and with parts of its text replaced."""
    text = library_file(name).read_text().partition("[answers]")[0]
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def four_bar(lengths, start=60, guesses=(30, 90), head='find = ["position"]', tail=""):
    """The lengths are of the input, the coupler, the output and the frame. Angles are degrees."""
    a, b, c, d = lengths
    initial = "".join(
        f'theta_{k} = "{x} deg"\n' for k, x in zip((3, 4), guesses or (), strict=False)
    )
    return f"""{head}
parameters = {{ a = {a}, b = {b}, c = {c}, d = {d}, omega = 1 }}
ground.points = {{ O = [0, 0], Q = ["d", 0] }}
motion.theta_2 = "{math.radians(start)!r} + omega*t"

[bodies.crank]
shape = "rod"
length = "a"
joint = {{ type = "pin", to = "ground.O", coordinate = "theta_2" }}

[bodies.coupler]
shape = "rod"
length = "b"
joint = {{ type = "pin", to = "crank.end", coordinate = "theta_3" }}

[bodies.rocker]
shape = "rod"
length = "c"
joint = {{ type = "pin", to = "ground.Q", coordinate = "theta_4" }}

[[constraints]]
type = "pin"
between = ["coupler.end", "rocker.end"]

[initial]
{initial}
{tail}
"""


def apex(first, second, reach, other_reach, side=1):
    """Where two circles meet: on the left of the line from the first centre to the second."""
    span = abs(second - first)
    turn = math.acos((reach**2 + span**2 - other_reach**2) / (2 * reach * span))
    return first + (second - first) / span * cmath.rect(reach, side * turn)


def four_bar_angles(lengths, crank, side=1):
    a, b, c, d = lengths
    pin = cmath.rect(a, crank)
    joint = apex(pin, d, b, c, side)
    return cmath.phase(joint - pin), cmath.phase(joint - d)


def rates(function, step):
    """A function of time at 0 with its first two derivatives, by differences of fourth order."""
    far_back, back, now, on, far_on = (function(k * step) for k in range(-2, 3))
    first = (far_back - 8 * back + 8 * on - far_on) / (12 * step)
    second = (-far_back + 16 * back - 30 * now + 16 * on - far_on) / (12 * step**2)
    return [now, first, second]


def linkage_results(problem):
    solution, checks = solved_with_checks(problem)
    return stored(RouteName.LINKAGE, solution.analysis.linkage, solution, checks)
