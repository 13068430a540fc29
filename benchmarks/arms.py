"""Both symbolic derivations of a six-joint arm and their comparison, beside SymPy's mechanics."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.table import Row, timed

CAP = 60  # CPU seconds that SymPy is given
# A PUMA's modified Denavit-Hartenberg rows: quarter turns of twist, then a and d.
ROWS = [(0, 0, 0), (-1, 0, 0), (0, "a_2", "d_3"), (-1, "a_3", "d_4"), (1, 0, 0), (-1, 0, 0)]


def _link_symbols(n: int) -> list[str]:
    return [f"{stem}_{n}" for stem in ("m", "x", "y", "z", "A", "B", "C")]


def problem(count: int) -> str:
    """Every mass, centre of mass and principal moment is a symbol."""
    names, links = ["g"], ""
    for n, (twist, a, d) in enumerate(ROWS[:count], 1):
        mass, *rest = _link_symbols(n)
        names += [mass, *rest, *filter(None, (a, d))]
        links += f'[[links]]\njoint = "revolute"\ncoordinate = "q_{n}"\nmass = "{mass}"\n'
        links += f'alpha = "{90 * twist} deg"\na = {a!r}\nd = {d!r}\n'
        links += f"com = {rest[:3]}\ninertia = {rest[3:]}\n"
    head = 'kind = "manipulator"\nconvention = "modified"\ngravity = [0, 0, "-g"]\n'
    return f"{head}symbols = {names}\n{links}"


def ours(count: int) -> float:
    from mechsolve.derive.arms.symbolic import Symbolic
    from mechsolve.spec.arms.manipulator import read_manipulator
    from mechsolve.spec.source import read_source
    from mechsolve.verify.arms.gate import exact_dynamics

    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "arm.toml").write_text(problem(count))
        arm = read_manipulator(read_source(file), [], [])[0]

    def work() -> None:
        assert exact_dynamics(Symbolic(arm)).passed

    return timed(work)


def theirs(count: int) -> float:
    import sympy
    from sympy.physics import mechanics

    def work() -> None:
        q, u = (mechanics.dynamicsymbols(f"{letter}1:{count + 1}") for letter in "qu")
        base, origin, g = mechanics.ReferenceFrame("N"), mechanics.Point("O"), sympy.Symbol("g")
        origin.set_vel(base, 0)
        frame, point, bodies, weights = base, origin, [], []
        for n, (twist, a, d) in enumerate(ROWS[:count], 1):
            mass, x, y, z, *moments = sympy.symbols(_link_symbols(n))
            twisted = frame.orientnew(f"T{n}", "Axis", (twist * sympy.pi / 2, frame.x))
            offset = (sympy.Symbol(a) if a else 0) * frame.x + (
                sympy.Symbol(d) if d else 0
            ) * twisted.z
            joint = point.locatenew(f"O{n}", offset)
            joint.v2pt_theory(point, base, frame)
            frame, point = twisted.orientnew(f"F{n}", "Axis", (q[n - 1], twisted.z)), joint
            centre = point.locatenew(f"C{n}", x * frame.x + y * frame.y + z * frame.z)
            centre.v2pt_theory(point, base, frame)
            tensor = mechanics.inertia(frame, *moments)
            bodies.append(mechanics.RigidBody(f"B{n}", centre, frame, mass, (tensor, centre)))
            weights.append((centre, -mass * g * base.z))
        rates = {speed: coordinate.diff() for coordinate, speed in zip(q, u, strict=True)}
        kane = mechanics.KanesMethod(base, q, u, [speed - rate for speed, rate in rates.items()])
        active, inertial = kane.kanes_equations(bodies, weights)
        energy = mechanics.Lagrangian(base, *bodies)
        lagrange = mechanics.LagrangesMethod(energy, q, forcelist=weights, frame=base)
        difference = lagrange.form_lagranges_equations() + (active + inertial).subs(rates).doit()
        assert sympy.simplify(difference).is_zero_matrix

    return timed(work)


def _in_a_process(side: str, count: int) -> float | None:
    """So that neither side finds a warm cache. None if it reached the cap."""
    command = [sys.executable, "-m", "benchmarks.arms", side, str(count)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    assert done.returncode <= 0, f"{side} failed"
    return None if done.returncode else float(done.stdout)


def rows() -> list[Row]:
    found = []
    for count, name, target in ((3, "Three", ""), (6, "Six", "1/30")):
        own, peer = _in_a_process("ours", count), _in_a_process("theirs", count)
        assert own is not None
        note = "" if peer else f"SymPy was stopped unfinished at {CAP} s, so the ratio is a bound"
        work = f"{name}-joint arm, all in symbols: both derivations and their comparison"
        found.append(Row(work, "SymPy: Kane, Lagrange, `simplify`", own, peer or CAP, target, note))
    return found


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP + 2, CAP + 2))  # with time for the imports
    print({"ours": ours, "theirs": theirs}[sys.argv[1]](int(sys.argv[2])))
