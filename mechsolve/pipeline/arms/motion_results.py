"""An arm's motion, as results.json holds it. Numbers are SI."""

from typing import Any

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.syntax import to_syntax
from mechsolve.numerics.trees.tree import BASE
from mechsolve.pipeline.results import verdict_results
from mechsolve.simulate.arms.dynamics import Instant
from mechsolve.simulate.arms.extremes import peak_effort
from mechsolve.verify.arms.motion import ArmMotion, Worked
from mechsolve.verify.arms.terms import in_authors_names


def motion_results(motion: ArmMotion) -> dict[str, Any]:
    arm, drive, results = motion.arm, motion.drive, _formulae(motion)
    if start := motion.start:
        results["initial"] = _state(motion, start.now, 3)
        efforts = zip(arm.coordinates, start.now.efforts, strict=True)
        results["drives"] = {q.name: effort for q, effort in efforts if q in drive.motion}
    if ranges := motion.drive_ranges.items():
        results["drive_ranges"] = {arm.links[j].coordinate.name: own.numbers for j, own in ranges}
    if motion.worked:
        results["recursion"] = _recursion(motion, motion.worked)
    if run := motion.run:
        end = run.at(run.settings.duration)
        results["final"] = _state(motion, end, 2)
        results["peak_efforts"] = {
            q.name: abs(peak_effort(run, j).value)
            for j, q in enumerate(arm.coordinates)
            if q in drive.motion or q in drive.efforts
        }
        if motion.at_times:
            columns = {name.name: values for name, (_, values) in motion.at_times.items()}
            results["at_times"] = {"t": list(drive.times)} | columns
        if end.base:
            size = sum(part**2 for part in end.base[3:7]) ** 0.5
            results["final_base"] = {
                "position": end.base[:3],
                "quaternion": [part / size for part in end.base[3:7]],
                "velocity": end.base[7:10],
                "angular_velocity": end.base[10:],
            }
    return results | (_linear(motion) if motion.equilibria else {})


def _text(motion: ArmMotion, value: Sum) -> str:
    return to_syntax(
        in_authors_names(motion.arm, motion.driven.in_time(value) if motion.driven else value)
    )


def _formulae(motion: ArmMotion) -> dict[str, Any]:
    if (driven := motion.driven) is None:
        return {}
    found = {
        "accelerations": {q.name: _text(motion, r.value) for q, r in driven.accelerations.items()},
        "drive_formulae": {q.name: _text(motion, driven.efforts[q]) for q in motion.drive.motion},
        "conserved": [_text(motion, quantity.value) for quantity in driven.conserved],
    }
    return {key: value for key, value in found.items() if value}


def _state(motion: ArmMotion, now: Instant, orders: int) -> dict[str, float]:
    values = motion.dynamics.values_at(now)
    return {s.name: values[s] for q in motion.arm.coordinates for s in with_rates([q])[:orders]}


def _recursion(motion: ArmMotion, worked: Worked) -> dict[str, Any]:
    names, now = [q.name for q in motion.arm.coordinates], worked.now
    found = {
        "order": [names[j] for j in motion.dynamics.rig.tree.outward],
        "efforts": now.efforts,
        "accelerations": now.accelerations,
        "articulated_inertias": [float(own.pivot) for own in worked.passes.reduced[:BASE]],
    }
    return found | ({"base_acceleration": now.base_rates[-6:]} if now.base else {})


def _linear(motion: ArmMotion) -> dict[str, Any]:
    about, results = motion.equilibria[0], dict[str, Any]()
    model, numbers = about.model, about.vibration
    for key, name in (("linear_mass", "mass"), ("damping", "damping"), ("stiffness", "stiffness")):
        results[f"{key}_matrix"] = [
            [_text(motion, entry.subs(model.solved)) for entry in row]
            for row in getattr(model, name)
        ]
    if tilt := motion.tilt:
        forms = {f"{tilt.function}({tilt.angle})": tilt.value, "omega_n^2": tilt.square}
        results["closed_forms"] = {k: _text(motion, v) for k, v in forms.items() if v is not None}
    if not motion.arm.has_numbers:
        return results | verdict_results(
            model.damping,
            model.stiffness,
            model.signs,
            lambda value: _text(motion, value.subs(model.solved)),
        )
    named = [v.expr for v in model.point.values() if v.symbols - model.solved.keys()]
    results |= {"equilibrium_symbols": {s.name: numbers.values[s] for s in named}} if named else {}
    return results | {
        "equilibrium": {q.name: value for q, value in about.position.items()},
        "stable": numbers.stable,
        "natural_frequencies": numbers.frequencies,
        "mode_shapes": [shape.tolist() for shape in numbers.shapes],
        "damping_ratios": numbers.damping_ratios,
    }
