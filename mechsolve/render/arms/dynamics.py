"""The iterative Newton-Euler method, Lagrange's method, and the equations that both give."""

from typing import Any

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.spatial import Vector
from mechsolve.derive.arms import lagrange, propagation
from mechsolve.derive.arms.numbers import friction, sense
from mechsolve.derive.arms.poses import poses, transposed
from mechsolve.model import dimensions as dim
from mechsolve.render import tables
from mechsolve.render.arms import arrays, values
from mechsolve.render.arms.arrays import Item
from mechsolve.render.arms.figures import diagrams
from mechsolve.render.arms.notation import bold, link_vector, position
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.arms.recursions import Recursion
from mechsolve.render.arms.rules import Rules
from mechsolve.render.tex.display import Line
from mechsolve.verify.arms import findings
from mechsolve.verify.arms.facts import Fact, fact

MOST_DIFFERENTIATED = 70  # terms of the equations, for each derivative to be written out


def _drives(page: ArmPage) -> dict[str, Any]:
    links = page.arm.links
    return {
        "rotors": any(link.rotor for link in links),
        "viscous": any(link.viscous for link in links),
        "coulomb": any(link.coulomb for link in links),
        "rubs": any(map(friction, links)),
    }


def _torques(page: ArmPage, word: str) -> list[Line]:
    """They are printed by the first method that reaches them."""
    equations, arm = page.solution.equations, page.arm
    if not equations or (word == "lagrange" and "newton-euler" in page.sections):
        return []
    rows = zip(arm.efforts, equations.torques, arm.coordinates, strict=True)
    return [Line(page.tex(e), page.formula(t), page.label("equations", q)) for e, t, q in rows]


def _cited(page: ArmPage) -> list[str]:
    return [page.ref("equations", q) for q in page.arm.coordinates] if page.closed else []


def newton_euler_view(page: ArmPage, solved: dict[str, Fact]) -> dict[str, Any]:
    recursion, arm = Recursion(page, page.closed), page.arm
    if recursion.runs:
        chain, keep = recursion.chain, recursion.keep
        needed = propagation.resultants(chain, propagation.movements(chain, keep), keep)
        propagation.joint_loads(chain, needed, None, keep)
        recursion.finish()
        recursion.steps["acceleration", None] = -arm.gravity

    def figure(draw: Any, link: int) -> str:
        return page.figure(draw, recursion.steps, link) if recursion.drawn else ""

    return _drives(page) | {
        "recursion": recursion,
        "axis": Rules(page).axis,
        "lift": "(" + r",\ ".join(map(page.tex, -arm.gravity)) + ")",
        "accelerations": page.figure(diagrams.accelerations, recursion.steps)
        if recursion.drawn
        else "",
        "free_body": lambda link: figure(diagrams.free_body, link),
        "torques": _torques(page, "newton-euler") or _recursive_torques(page, recursion),
        "numbers": values.by_joint(page, solved["torques"].numbers) if recursion.in_numbers else [],
    }


def _recursive_torques(page: ArmPage, recursion: Recursion) -> list[Line]:
    """In the names of the recursion's steps, where closed forms would be too long."""
    lines = []
    for i, link in enumerate(page.arm.links if recursion.in_symbols else ()):
        axis = link.after.rotation.T(link.axis)
        load = recursion.steps["moment" if link.revolute else "force", i]
        drive = link.gear**2 * link.rotor * ddot(link.coordinate) + friction(link)
        lines.append(Line(page.tex(page.arm.efforts[i]), page.formula(axis.dot(load) + drive)))
    return lines


def lagrange_view(page: ArmPage, solved: dict[str, Fact]) -> dict[str, Any]:
    found: dict[str, Any] = _drives(page) | {
        "links": [],
        "derivatives": [],
        "table": None,
        "cited": _cited(page),
    }
    found |= {"torques": _torques(page, "lagrange"), "names": page.energy_names}
    equations = page.solution.equations
    if page.symbolic and equations:
        energies = page.symbolic.energies
        links = lagrange.link_energies(energies)
        heavy = (i for i in page.arm.outward if links[i].kinetic or energies.heights[i])
        found["links"] = [_link_energy(page, i, links[i]) for i in heavy]
        steps = lagrange.derivatives(energies, links)
        if page.is_short(equations.torques, MOST_DIFFERENTIATED):
            pairs = zip(page.arm.coordinates, steps, strict=True)
            found["derivatives"] = [(page.tex(q), _derivatives(page, q, own)) for q, own in pairs]
    elif page.at_state:
        found["table"] = lambda caption: values.link_table(page, _energy_columns(page), caption)
    return found


def _link_energy(page: ArmPage, i: int, energy: lagrange.LinkEnergy) -> dict[str, Any]:
    assert page.symbolic
    energies, link, own, names = page.symbolic.energies, page.arm.links[i], i + 1, page.energy_names
    motion: list[Item] = []
    if link.mass:
        entries = [f"{c}_{{C_{own}}}" for c in "xyz"]
        motion += page.column(position("0", f"C_{own}"), energies.centres[i], entries)
    if link.inertia:
        entries = [link_vector("spin", str(own), axis) for axis in range(3)]
        motion += page.column(link_vector("spin", str(own)), energy.spin, entries)
    lines = [Line(f"v_{{C_{own}}}^2", page.formula(energy.speed_squared))] * bool(link.mass)
    lines.append(Line(f"{names['T']}_{own}", page.formula(energy.kinetic)))
    if energies.potential:
        lines.append(Line(f"{names['U']}_{own}", page.formula(energies.heights[i])))
    return {"number": own, "motion": motion, "lines": lines}


def _derivatives(page: ArmPage, q: Any, found: lagrange.Derivatives) -> list[Line]:
    name = page.energy_names["L"]
    momentum = rf"\frac{{\partial {name}}}{{\partial {page.tex(dot(q))}}}"
    sides = (
        momentum,
        rf"\frac{{d}}{{dt}}{momentum}",
        momentum.replace(page.tex(dot(q)), page.tex(q)),
    )
    return [Line(side, page.formula(value)) for side, value in zip(sides, found, strict=True)]


def _energy_columns(page: ArmPage) -> list[Any]:
    chain, names = page.solution.now, page.energy_names
    twists, at, rows = propagation.velocities(chain), poses(chain), []
    for i, link in enumerate(chain.members):
        velocity, spin = twists[i]
        centre: Vector = velocity + spin.cross(link.com)
        square = centre.dot(centre)
        twice = link.mass * square + spin.dot(link.inertia(spin)) + link.rotor * link.rate**2
        rows.append([square**0.5, twice / 2, -link.mass * chain.gravity.dot(at[i](link.com))])
    speeds, kinetic, potential = (fact(None, None, own).numbers for own in transposed(rows))
    energy = page.arm.units.energy
    columns = [("v_C", page.unit(dim.SPEED), speeds), (names["T"], energy, kinetic)]
    return columns + [(names["U"], energy, potential)] * bool(page.arm.gravity)


def equations_view(page: ArmPage, solved: dict[str, Fact]) -> dict[str, Any]:
    arm, found = page.arm, _drives(page)
    count = len(arm.links)
    columns = {"V": solved["velocity_terms"], "G": solved["gravity_terms"]}
    columns |= {"D": solved["friction_terms"]} if found["rubs"] else {}
    mass = solved["mass_matrix"]
    ranges = findings.torque_ranges(page.solution) if page.at_state else {}
    parts: list[Item] = []
    name = bold("M") if count > 1 else page.letter("M")
    if page.closed:
        parts = [Line(name, page.formula(mass.formula[0][0]))]
        if count > 1:
            parts = page.matrix(name, mass.formula, page.letter("M"))
        for letter, own in columns.items():
            entries = [page.letter(letter) + f"_{k + 1}" * (count > 1) for k in range(count)]
            parts += page.column(bold(letter), own.formula, entries) * bool(
                count > 1 or any(own.formula)
            )
    return found | {
        "parts": parts,
        "acceleration": page.tex(ddot(arm.links[0].coordinate)),
        "starting": _starting(page) if page.at_state else [],
        "ranges": values.effort_ranges(page, ranges),
        "weighed": any(columns["G"].formula or [arm.gravity]),
        "split": _split(page) if page.closed and count > 1 else {},
        "motors": _motors(page, mass),
        "mass": values.valued(page, name, mass),
        "table": (lambda caption: _terms(page, columns, solved, caption))
        if page.at_state
        else None,
        "torques": values.by_joint(page, solved["torques"].numbers) if page.at_state else [],
    }


def _starting(page: ArmPage) -> list[int]:
    """The joints that start from rest against dry friction."""
    members, dry = page.solution.now.members, page.solution.terms.dry
    pairs = zip(page.arm.independent, dry, strict=True)
    return [j for j, own in pairs if own and not sense(members[j].rate)]


def _split(page: ArmPage) -> dict[str, Any]:
    """The Coriolis and the centrifugal coefficients, with the products of rates that they take."""
    assert page.symbolic
    rates, found = [page.tex(dot(q)) for q in page.arm.coordinates], {}
    for letter, mixed in (("B", True), ("C", False)):
        own = {
            pair: column
            for pair, column in page.symbolic.energies.products.items()
            if (pair[0] != pair[1]) == mixed and (any(column) or not mixed)
        }
        if any(map(any, own.values())):
            rows = transposed(list(own.values()))
            names = [rates[j] + (rates[k] if mixed else "^2") for j, k in own]
            found[letter] = names, page.matrix(bold(letter), rows, page.letter(letter))
    return found


def _motors(page: ArmPage, mass: Fact) -> list[Item]:
    """The inertia that each geared motor feels."""
    lines: list[Item] = []
    for i, own in findings.motor_inertias(page.solution, mass).items():
        gear = page.math.as_it_is(page.arm.links[i].gear ** 2)
        sides = [page.formula(own.formula)] if page.closed and page.is_short(own.formula, 8) else []
        constant = own.formula is not None and not own.formula.has(page.arm.coordinates)
        if own.numbers is not None and (page.at_state or constant):
            sides.append(values.quantity(page, own.numbers, dim.INERTIA))
        entry = page.letter("M") + f"_{{{i + 1}{i + 1}}}" * (len(page.arm.links) > 1)
        name = rf"\frac{{{entry}}}{{{gear}}}"
        lines += [arrays.equal(name, *sides)] * bool(sides)
    return lines


def _terms(page: ArmPage, columns: dict[str, Fact], solved: dict[str, Fact], caption: str) -> str:
    total = solved["torques"]
    parts = {bold(letter): own.numbers for letter, own in columns.items()}
    inertial = [t - sum(rest) for t, *rest in zip(total.numbers, *parts.values(), strict=True)]
    both = fact(None, None, [inertial, total.numbers]).numbers
    parts = {bold("M") + r"\ddot{\mathbf q}": both[0], **parts, bold(r"\tau"): both[1]}
    rows, largest = [], max(map(abs, total.numbers))
    for i, (joint, dimension) in enumerate(
        zip(page.arm.independent, total.dimensions, strict=True)
    ):
        unit = page.unit(dimension)
        cells = (
            f"${values.digits(own[i] / unit.in_si, largest / unit.in_si)}$"
            for own in parts.values()
        )
        rows.append([str(joint + 1), values.unit_cell(unit), *cells])
    return tables.table([["Joint", "Unit", *(f"${name}$" for name in parts)]], rows, caption, 2)
