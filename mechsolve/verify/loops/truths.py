"""The right answer to each key of a linkage's [answers]."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

import mpmath

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.algebra.signs import has_value
from mechsolve.algebra.sums import Sum, root
from mechsolve.algebra.zero import SAMPLES
from mechsolve.derive.measures import joint_force
from mechsolve.derive.stability import stability_in_symbols
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.linkage import Linkage
from mechsolve.model.questions import has_symbols
from mechsolve.model.trials import trial_values
from mechsolve.simulate.loops.rows import Values
from mechsolve.simulate.loops.transmission import transmission_angle
from mechsolve.verify.loops.linear import Oscillation
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.truths import Right, Truth, Unsettled, Vector, vector_truth

AGREEMENT = 1e-8
SLIGHT = 1e-4  # a smaller change of a parameter may hide a wrong formula
FLOAT_DIGITS = 17


class Referee:
    """Compares formulae in states that the linkage can be in, with other lengths and masses too."""

    def __init__(self, solution: LinkageSolution) -> None:
        self.solution, self.linkage = solution, solution.analysis.linkage
        self.in_symbols = any(has_symbols(answer) for _, answer in self.linkage.answers.values())

    @cached_property
    def states(self) -> list[Values]:
        linkage, found = self.linkage, []
        names = [*linkage.parameters, TIME, *linkage.time_functions]
        names += [name for q in linkage.owners for name in (q, dot(q))]
        with mpmath.workdps(FLOAT_DIGITS):
            for point in islice(self.solution.manifold.closed(linkage.time_functions), SAMPLES):
                try:
                    state = {name: float(point[name]) for name in names}
                    found.append(self.solution.solver.instant(state).values)
                except (*UNDEFINED, TypeError):
                    continue
        return found

    @cached_property
    def varies(self) -> bool:
        """Whether the states have other parameters. Gears or a redundant link may forbid it."""
        given = self.solution.start.values
        named = [s for s, p in self.linkage.parameters.items() if not p.made_up and given.get(s)]
        return not named or any(
            abs(state[s] / given[s] - 1) > SLIGHT for state in self.states for s in named
        )

    def refute(self, right: Sum, turns: bool, claim: Sum) -> str | None:
        compared = 0
        for state in self.states:
            try:
                theirs, ours = (term_values(value, state) for value in (claim, right))
            except UNDEFINED:
                continue
            compared += 1
            error = sum(theirs) - sum(ours)
            error = math.remainder(error, math.tau) if turns else error
            if abs(error) > AGREEMENT * max(map(abs, [1e-3, *theirs, *ours])):
                shown = [name for q in self.linkage.inputs_of_motion for name in (q, dot(q))]
                shown += sorted(claim.symbols & self.linkage.parameters.keys(), key=str)
                where = ", ".join(f"{name} = {state[name]:.6g}" for name in shown)
                return (
                    f"at {where} it is {sum(ours):.6g}, and yours is {sum(theirs):.6g} (SI units)"
                )
        return None if compared else "yours has no value in any state that was tried"

    def general(self, value: Sum, dimension: Dimension | None, turns: bool = False) -> Truth:
        """A number means the value at t = 0. A formula must hold in every state."""
        start = self.solution.start
        number = start.value(value) if self.solution.stated else None
        truth = Truth(dimension, number, values=start.values, up_to_turns=turns)
        if number is not None and self.in_symbols and not self.varies:
            # The marking then solves the linkage again, with such values as it can take.
            samples = [(state, evaluate(value, state)) for state in self.states]
            return replace(truth, samples=[(start.values, number), *samples], accuracy=AGREEMENT)
        refute: Callable[[Sum], str | None] = partial(self.refute, value, turns)
        return replace(truth, refute=refute)


def truths(solution: LinkageSolution) -> dict[str, Right]:
    analysis, start, referee = solution.analysis, solution.start, Referee(solution)
    linkage, tree = analysis.linkage, analysis.tree
    found: dict[str, Right] = {
        name.name: referee.general(
            Sum.of(name),
            linkage.dimension_of(name),
            name == q and not linkage.coordinates[q].length,
        )
        for q in linkage.owners
        for name in with_rates([q])
    }
    forces: dict[str, list[Sum]] = {}
    for q, drive in tree.names.drives.items():
        forces[f"drives.{q}"] = [Sum.of(drive)]
        found[f"drives.{q}"] = referee.general(Sum.of(drive), dim.ENERGY / linkage.coordinates[q])
    for name in linkage.bodies:
        force = joint_force(tree, name)
        parts = forces[f"reactions.{name}"] = [force.x, force.y]
        length = referee.general(root(force.x**2 + force.y**2), dim.FORCE)
        found[f"reactions.{name}"] = Vector([referee.general(p, dim.FORCE) for p in parts], length)
    for path, (key, _) in linkage.answers.items():
        if any(start.value(part) is None for part in forces.get(key, ())):
            hint = "remove this answer, or the redundant constraint"
            raise Fault(f"{key} is statically indeterminate", hint, ("answers", *path))
        if key == "conserved":
            hint = "remove it; the energy balance of a linkage is checked in its simulation"
            raise Fault(
                "conserved quantities are not checked for closed loops", hint, ("answers", *path)
            )
    mobility = solution.engine.freedoms + len(linkage.motion)
    found["mobility"] = Truth(dim.NUMBER, mobility, values=start.values)
    if analysis.transmissions and solution.stated:
        angle = evaluate(transmission_angle(analysis, analysis.transmissions[-1]), start.values)
        found["transmission_angle"] = Truth(dim.ANGLE, angle, values=start.values)
    if solution.oscillation:
        found |= _linear(solution, solution.oscillation)
    for finding in (f for f in solution.findings if f.question.name):
        values, radians = finding.instant.values, finding.question.radians
        answers = [
            Truth(finding.measure.dimension, number, values=values, radians=radians)
            if solution.stated
            else referee.general(part, finding.measure.dimension)
            for part, number in zip(finding.parts, finding.numbers, strict=True)
        ]
        found[finding.question.name or ""] = vector_truth(answers) if answers[1:] else answers[0]
    return found


def _linear(solution: LinkageSolution, about: Oscillation) -> dict[str, Right]:
    linkage, vibration = solution.analysis.linkage, about.vibration

    def truth(dimension: Dimension | None, number: float) -> Truth:
        if not linkage.has_numbers:  # the number is made up, and can only refute a formula
            return Truth(dimension, samples=[(vibration.values, float(number))])
        return Truth(dimension, float(number), values=vibration.values)

    found: dict[str, Right] = {
        f"equilibrium.{q}": replace(
            truth(linkage.coordinates[q], value), up_to_turns=not linkage.coordinates[q].length
        )
        for q, value in about.position.items()
    }
    units = [linkage.coordinates[q] for q in linkage.independent]
    for order, name in enumerate(("stiffness", "damping", "mass")):
        found[f"{name}_matrix"] = [
            [
                truth(dim.ENERGY * dim.DURATION**order / row_unit / unit, entry)
                for entry, unit in zip(row, units, strict=True)
            ]
            for row, row_unit in zip(getattr(vibration, name), units, strict=True)
        ]
    found |= {
        "stable": vibration.stable,
        "natural_frequencies": [truth(dim.RATE, value) for value in vibration.frequencies],
        "damping_ratios": [truth(dim.NUMBER, value) for value in vibration.damping_ratios],
        "mode_shapes": [[truth(None, part) for part in shape] for shape in vibration.shapes],
    }
    return found if linkage.has_numbers else found | _in_symbols(linkage, about)


def _in_symbols(linkage: Linkage, about: Oscillation) -> dict[str, Right]:
    """What must not depend on whether the made-up values happen to be stable."""
    if not about.formulae:
        return {"stable": Unsettled()}
    masses, damping, stiffnesses = about.formulae
    stable = stability_in_symbols(damping, stiffnesses, linkage.signs).stable
    found: dict[str, Right] = {"stable": Unsettled() if stable is None else stable}
    if about.exact and len(masses) == 1:
        square = stiffnesses[0][0] / masses[0][0]
        squares = ((v, evaluate(square, v)) for v in trial_values(linkage) if has_value(square, v))
        samples = list(islice(((v, own**0.5) for v, own in squares if own > 0), SAMPLES))
        found["natural_frequencies"] = [Truth(dim.RATE, samples=samples)] if samples else []
    return found
