"""Small problem files for the numeric route, and a way to send any mechanism down it."""

from support import mechanism_of

from mechsolve.model.problem import Problem, RouteName
from mechsolve.pipeline import run
from mechsolve.verify.partitioned.solution import solve

WHEEL = """
gravity = "g"
[parameters]
g = 9.81
m = 2.0
R = 0.25
k = 20000.0
[bodies.wheel]
shape = "disk"
mass = "m"
radius = "R"
joint = { type = "free", to = "ground", coordinates = ["x", "y", "theta"] }
[[forces]]
type = "contact"
wheels = ["wheel"]
stiffness = "k"
"""

BELT = """
[parameters]
k = 5000.0
T_0 = 200.0
[ground]
points = { A = [0, 0], B = [1, 0] }
[bodies.small]
shape = "disk"
mass = 2
radius = 0.1
joint = { type = "pin", to = "ground.A", coordinate = "alpha" }
[bodies.large]
shape = "disk"
mass = 6
radius = 0.3
joint = { type = "pin", to = "ground.B", coordinate = "beta" }
[[forces]]
type = "track"
name = "belt"
wheels = ["small", "large"]
stiffness = "k"
tension = "T_0"
"""


def chain(links, extra=""):
    """Equal simple pendulums, each hanging from the last."""
    lines = ['gravity = "g"', extra, "[parameters]", "g = 9.81", "m = 0.2", "l = 0.1"]
    for n in range(1, links + 1):
        parent = f"link_{n - 1}.end" if n > 1 else "ground"
        lines += [f"[bodies.link_{n}]", 'shape = "pendulum"', 'mass = "m"', 'length = "l"']
        lines += [
            f'joint = {{ type = "pin", to = "{parent}", coordinate = "theta_{n}", from = "down" }}'
        ]
    return "\n".join(lines) + "\n"


def numeric_solution(problem):
    solution, checks = solve(mechanism_of(problem))
    assert solution, [check for check in checks if not check.passed]
    return solution


def failed_checks(problem):
    mechanism = mechanism_of(problem)
    solution, _, checks = run.solve(Problem(RouteName.PARTITIONED, mechanism, mechanism.find))
    failed = {check.name for check in checks if not check.passed}
    assert (solution is None) == bool(failed)
    return failed
