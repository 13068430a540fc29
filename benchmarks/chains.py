"""A cart with a chain of pendulums: its problem file, and each side of the comparisons.

`python -m benchmarks.chains SIDE ...` runs one side with cold caches, and prints what it measured.
"""

import json
import sys
import time
from pathlib import Path

CART, BOB, LENGTH, GRAVITY = 2.0, 0.5, 0.6, 9.81
START, DURATION = 0.6, 10.0


def problem(links: int, relative: bool = False, tolerance: float | None = None) -> str:
    lines = ['gravity = "g"', "[parameters]", f"g = {GRAVITY}", f"m_0 = {CART}"]
    lines += [f"m_{i} = {BOB}\nl_{i} = {LENGTH}" for i in range(1, links + 1)]
    lines += ["[bodies.cart]", 'shape = "block"', 'mass = "m_0"']
    lines += ['joint = { type = "slider", to = "ground", coordinate = "x" }']
    for i in range(1, links + 1):
        datum = "relative = true" if relative and i > 1 else 'from = "down"'
        parent = f"link{i - 1}.end" if i > 1 else "cart"
        lines += [f"[bodies.link{i}]", 'shape = "pendulum"', f'mass = "m_{i}"', f'length = "l_{i}"']
        lines += [f'joint = {{ type = "pin", to = "{parent}", coordinate = "q_{i}", {datum} }}']
    if tolerance:
        lines += ["[initial]", f"q_1 = {START}"]
        lines += ["[simulation]", f"duration = {DURATION}", f"tolerance = {tolerance}"]
    return "\n".join(lines)


def _read(file: str):
    from mechsolve.spec.mechanism import read_mechanism
    from mechsolve.spec.source import read_source

    return read_mechanism(read_source(Path(file)))[0]


def our_derivation(file: str):
    from mechsolve.derive.derivation import derive_both
    from mechsolve.verify.gate import compare_methods

    mechanism = _read(file)
    start = time.process_time()
    checks = compare_methods(derive_both(mechanism))
    assert all(check.passed and check.level == "exact" for check in checks)
    return time.process_time() - start, None


def our_simulation(file: str):
    import scipy.integrate  # noqa: F401  (imports are not timed on either side)

    from mechsolve.derive.derivation import derive_both, finish
    from mechsolve.simulate.dynamics import Dynamics
    from mechsolve.simulate.integrate import integrate

    mechanism = _read(file)
    derivation = finish(derive_both(mechanism))
    start = time.process_time()
    state = integrate(Dynamics(derivation), mechanism.simulation).at(DURATION).state
    return time.process_time() - start, state.tolist()


def _kane(links: int, relative: bool):
    from sympy import symbols
    from sympy.physics import mechanics as me

    q, u = me.dynamicsymbols(f"q:{links + 1}"), me.dynamicsymbols(f"u:{links + 1}")
    m, l, g = symbols(f"m:{links + 1}"), symbols(f"l:{links + 1}"), symbols("g")
    ground = frame = me.ReferenceFrame("N")
    point = me.Point("P0")
    point.set_vel(ground, q[0].diff() * ground.x)
    particles = [me.Particle("p0", point, m[0])]
    for i in range(1, links + 1):
        frame = (frame if relative else ground).orientnew(f"A{i}", "Axis", [q[i], ground.z])
        pivot, point = point, point.locatenew(f"P{i}", -l[i] * frame.y)
        point.v2pt_theory(pivot, ground, frame)
        particles.append(me.Particle(f"p{i}", point, m[i]))
    loads = [(particle.point, -particle.mass * g * ground.y) for particle in particles]
    kane = me.KanesMethod(ground, q, u, [a.diff() - b for a, b in zip(q, u, strict=True)])
    active, inertial = kane.kanes_equations(particles, loads)
    values = dict.fromkeys(m, BOB) | dict.fromkeys(l[1:], LENGTH) | {m[0]: CART, g: GRAVITY}
    return kane, active + inertial, ground, particles, loads, values


def sympy_derivation(links: str):
    from sympy import simplify
    from sympy.physics import mechanics as me

    start = time.process_time()
    kane, equations, ground, particles, loads, _ = _kane(int(links), relative=True)
    method = me.LagrangesMethod(me.Lagrangian(ground, *particles), kane.q, loads, frame=ground)
    speeds = dict(zip(kane.u, kane.q.diff(), strict=True))
    difference = equations.subs(speeds).doit() + method.form_lagranges_equations()
    assert all(simplify(row) == 0 for row in difference)
    return time.process_time() - start, None


def pydy_simulation(tolerance: str):
    from functools import partial

    import numpy as np
    from pydy.system import System
    from scipy.integrate import odeint

    kane, *_, values = _kane(2, relative=False)
    solver = partial(odeint, rtol=float(tolerance), atol=float(tolerance) / 1000, mxstep=10**6)
    start = time.process_time()
    system = System(kane, values, None, solver, {kane.q[1]: START}, np.array([0, DURATION]))
    state = system.integrate()[-1]
    return time.process_time() - start, state.tolist()


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
