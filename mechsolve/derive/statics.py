"""The preloads that make the state with every coordinate at 0 an equilibrium."""

from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.signs import has_value
from mechsolve.algebra.sums import Sum, symbol, total
from mechsolve.algebra.tidy import constants_apart, constants_opened, simplest, size, tidy
from mechsolve.derive.newton_euler.elimination import NewtonEuler
from mechsolve.model.faults import Fault
from mechsolve.model.forces import Spring, TorsionSpring
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.naming import Names
from mechsolve.model.quantities import Parameter


def forces_at_rest(forces: Sum, mechanism: Mechanism, names: Names) -> Sum:
    steady = forces - forces.part_with([TIME])
    return tidy(steady.at_zero([*mechanism.variables, *names.frictions.values()]))


def _is_falling(mechanism: Mechanism, method: NewtonEuler, q: Symbol) -> bool:
    """Whether it is of a body that no spring holds, and that an event brings to the others."""
    named = {name for event in mechanism.events for name in event.joints}
    for event in mechanism.events:
        named.update(place.body for place in getattr(event.action, "between", ()))
    return mechanism.owners[q].name in named and not method.rows[q].lhs.has(mechanism.static)


def static_preloads(method: NewtonEuler, names: Names) -> dict[Symbol, Sum]:
    """Where statics alone cannot share the load out, the springs sag together from slack."""
    mechanism = names.mechanism
    if not mechanism.static:
        return {}
    resting = [q for q in mechanism.independent if not _is_falling(mechanism, method, q)]
    residuals = [forces_at_rest(method.rows[q].lhs, mechanism, names) for q in resting]
    solved, left = solve_in_turn(residuals, mechanism.static)
    if not left and len(solved) < len(mechanism.static):
        sag = {q: symbol(f"_sag{index}") for index, q in enumerate(resting)}
        for spring in mechanism.forces:
            if isinstance(spring, Spring | TorsionSpring):
                extension = spring.extension(method.movement).subs(method.relations)
                rates = {q: extension.diff(q).at_zero(mechanism.variables) for q in sag}
                residuals += [
                    total(rates[q] * sag[q] for q in sag) - name
                    for name in mechanism.static
                    if name in extension.symbols
                ]
        solved, left = solve_in_turn(residuals, [*mechanism.static, *sag.values()])
        solved = {name: value.at_zero(sag.values()) for name, value in solved.items()}
    if left or any(name not in solved for name in mechanism.static):
        raise Fault(
            'no "static" stretch of these springs holds the system at rest with every coordinate 0',
            'mark every spring that carries weight "static", or give the stretches; '
            "a nonlinear spring needs its stretch given",
            ("forces",),
        )
    if mechanism.has_numbers and not all(
        has_value(solved[s], mechanism.values) for s in mechanism.static
    ):
        hint = 'a spring of no stiffness carries no load: give it one, or remove "static"'
        raise Fault('a "static" stretch is not finite with these values', hint, ("forces",))
    return {name: simplest(solved[name], mechanism.values) for name in mechanism.static}


def with_definitions(
    mechanism: Mechanism, definitions: dict[Symbol, Sum], fresh: dict[Symbol, Parameter]
) -> Mechanism:
    """The mechanism with parameters that the derivation has found or named."""
    parameters, values = dict(mechanism.parameters) | fresh, dict(mechanism.values)
    for name, definition in definitions.items():
        if definition.symbols <= values.keys():
            values[name] = evaluate(definition, values)
        parameters[name] = replace(parameters[name], definition=definition, value=values.get(name))
    return replace(mechanism, parameters=parameters)


def without_preloads(forces: Sum, mechanism: Mechanism) -> Sum:
    """Cancel the springs' preloads against the weights, if that shortens the forces."""
    given = [
        getattr(force, key, Sum()) for force in mechanism.forces for key in ("stretch", "twist")
    ]
    if not any(given):
        return forces
    own = {
        name: definition
        for preload in given
        for name in preload.symbols & mechanism.parameters.keys()
        if (definition := mechanism.parameters[name].definition) is not None
    }
    apart = constants_apart(forces, mechanism.variables)
    forms = [forces]
    for values in ({}, own, {name: mechanism.expanded(value) for name, value in own.items()}):
        put_in = apart.subs(values)
        forms += [tidy(put_in), tidy(constants_opened(put_in, mechanism.variables))]
    return min(forms, key=size)
