"""Arms for the tests: seeded random ones, and ways to take a file apart."""

import json
import random
from functools import cache

from support import _through, library_file, outcome_of

from mechsolve.analyses.arms.analysis import readers, words
from mechsolve.spec.arms.manipulator import read_manipulator
from mechsolve.spec.source import read_source
from mechsolve.verify.arms.solution import solve


def file_text(head, links, **tables):
    def lines(table):
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())

    rest = "".join(f"[{name}]\n{lines(table)}" for name, table in tables.items())
    rows = "".join(f"[[links]]\n{lines(link)}" for link in links)
    return lines({"kind": "manipulator", **head}) + rows + rest


def random_arm(seed, count, convention="modified", branched=False):
    """Its head, links and tables, with every kind of mass, offset, drive and load."""
    chance = random.Random(seed)

    def number(share=1.0, low=-0.9):
        return round(chance.uniform(low, 0.9), 2) * (chance.random() < share)

    links, state = [], {}
    for n in range(1, count + 1):
        link = {
            "joint": chance.choice(["revolute", "revolute", "prismatic"]),
            "coordinate": f"q_{n}",
            "alpha": chance.choice(
                [0, 0, "90 deg", "-90 deg", "180 deg"] + ["25 deg"] * (count < 3)
            ),
            "a": number(0.6),
            "d": number(0.4),
            "theta": chance.choice([0, 0, "90 deg"]),
            "mass": round(1 + number(), 2),
            "com": [number(0.4) for _ in range(3)],
            "inertia": [round(2 + number(low=0), 2) for _ in range(3)] * (chance.random() < 0.6)
            or [0] * 3,
            "viscous": number(0.3, 0.1),
            "coulomb": number(0.2, 0.1),
        }
        link |= {"gear": 20, "rotor": 0.001} if chance.random() < 0.2 else {}
        links.append(link | ({"parent": chance.randrange(1, n)} if branched and n > 1 else {}))
        state |= {f"q_{n}{ending}": number() for ending in ("", "_dot", "_ddot")}
    tool = {
        "position": [number(0.5) for _ in range(3)],
        "force": [number(0.6) for _ in range(3)],
        "moment": [number(0.3) for _ in range(3)],
        "frame": chance.choice(["base", "tool"]),
    }
    head = {"convention": convention, "gravity": chance.choice([[0, 0, -9.81], [0, -9.81, 0]])}
    return head, links, {"tool": tool, "state": state}


def random_text(seed, count, convention="modified", branched=False, **more):
    head, links, tables = random_arm(seed, count, convention, branched)
    return file_text(head | more, links, **tables)


def arm_solution(problem):
    solution, checks = solve(
        read_manipulator(_through(read_source, problem), readers(), words())[0]
    )
    assert all(check.passed for check in checks)
    return solution


@cache
def library_outcome(name):
    return outcome_of(library_file(name))


def without_answers(name):
    return library_file(name).read_text().partition("[answers]")[0]
