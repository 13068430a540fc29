"""One mass on a line under a typed force, as each route sees it."""

from support import _through, mechanism_of

from mechsolve.algebra.sums import Sum, symbol
from mechsolve.analyses.arms.analysis import readers, words
from mechsolve.derive.derivation import derive_both, finish
from mechsolve.model.questions import Simulation
from mechsolve.simulate.arms.formulation import ArmFormulation
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.integrate import integrate
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.spec.arms.manipulator import read_manipulator
from mechsolve.spec.source import read_source

ROUTES = ("tree", "arm", "engine")
X = Sum.of(symbol("x"))


def block(force, duration=None, x=0, v=0, head="", joint=""):
    """Its mass is 1 kg, and the numbers are in SI units."""
    simulation = f"[simulation]\nduration = {duration}" if duration else ""
    return f"""{head}
[bodies.block]
shape = "block"
mass = 1
joint = {{ type = "slider", to = "ground", axis = "right", coordinate = "x"{joint} }}
[[forces]]
type = "force"
at = "block"
direction = "right"
value = "{force}"
[initial]
x = {x}
x_dot = {v}
{simulation}
"""


def slide(force, duration, x=0, v=0, link=""):
    return f"""kind = "manipulator"
convention = "modified"
[[links]]
joint = "prismatic"
coordinate = "x"
mass = 1
{link}
[efforts]
x = "{force}"
[initial]
x = {x}
x_dot = {v}
[simulation]
duration = {duration}
"""


def dynamics_of(route, text):
    if route == "arm":
        arm = read_manipulator(_through(read_source, text), readers(), words())[0]
        return ArmFormulation(arm, arm.topics["motion"], arm.values)
    mechanism = mechanism_of(text)
    if route == "engine":
        return Engine(mechanism).dynamics
    return Dynamics(finish(derive_both(mechanism)))


def final(route, force, duration, x=0, v=0):
    """x and its rate."""
    text = (slide if route == "arm" else block)(force, duration, x, v)
    run = integrate(dynamics_of(route, text), Simulation(duration, 1e-10))
    return run.dynamics.observer([X, Sum.of(symbol("x_dot"))])(run.at(duration))


def parallelogram(torque, duration, rate=0, head=""):
    """Its inertia about the crank is 5 kg m²."""
    rod = 'shape = "rod", mass = 3'
    return f"""{head}
independent = ["theta"]
ground.points = {{ O = [0, 0], Q = [2, 0] }}
constraints = [{{ type = "pin", between = ["coupler.end", "rocker.end"] }}]
forces = [{{ type = "torque", on = "crank", value = "{torque}" }}]
initial = {{ theta = 1.0, psi = 1.0, phi = 0, theta_dot = {rate} }}
simulation.duration = {duration}
[bodies]
crank = {{ {rod}, length = 1, joint = {{ type = "pin", to = "ground.O", coordinate = "theta" }} }}
coupler = {{ {rod}, length = 2, joint = {{ type = "pin", to = "crank.end", coordinate = "phi" }} }}
rocker = {{ {rod}, length = 1, joint = {{ type = "pin", to = "ground.Q", coordinate = "psi" }} }}
"""
