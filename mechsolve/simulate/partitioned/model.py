"""A mechanism as a constrained system of Cartesian coordinates, compiled for the numerics."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.model.dimensions import ANGLE
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Mechanism
from mechsolve.numerics.partitioning.system import Array, Multibody, OfState, Recording, Sliders
from mechsolve.numerics.tape import Node, Scalar, ancestry
from mechsolve.simulate.partitioned.frames import Frames, constant
from mechsolve.simulate.partitioned.joints import coupling
from mechsolve.simulate.partitioned.loads import Loads
from mechsolve.simulate.partitioned.loops import closure
from mechsolve.simulate.switches import Switches


class Row(NamedTuple):
    """One constraint equation."""

    value: Scalar
    owner: str | int | Symbol  # a body's joint, a constraint's index, or a prescribed coordinate
    is_angle: bool = False


class Model:
    def __init__(self, mechanism: Mechanism, values: Mapping[Symbol, float]) -> None:
        self.mechanism, self.values = mechanism, dict(values)
        self.frames = frames = Frames(mechanism, values)
        self.tape = frames.tape
        self.rows: list[Row] = []
        self.measures: dict[Symbol, Scalar] = {}  # the joints' coordinates
        self.couplings = {name: coupling(frames, body) for name, body in mechanism.bodies.items()}
        for name, body in mechanism.bodies.items():
            lengths, angles, measures, *_ = self.couplings[name]
            self.rows += [Row(value, name) for value in lengths]
            self.rows += [Row(value, name, True) for value in angles]
            for (q, _), measure in zip(body.joint.freedoms(), measures, strict=True):
                self.measures[q] = measure
                frames.meanings |= {q: measure, dot(q): self.tape.rate(measure)}
        for index in range(len(mechanism.constraints)):
            self.rows += [Row(value, index) for value in closure(frames, index)]
        for q, law in mechanism.motion.items():
            lag = frames.scalar(law) - self.measures[q]
            self.rows.append(Row(lag, q, mechanism.coordinates[q] == ANGLE))
        self.variables = [coordinate.node for coordinate in frames.coordinates]
        self.columns = {variable: index for index, variable in enumerate(self.variables)}
        self.loads = Loads(frames)
        self.rough = {
            name: body.joint
            for name, body in mechanism.bodies.items()
            if isinstance(body.joint, Rough)
            and body.joint.friction
            and frames.number(body.joint.friction)
        }

    def rows_of(self, owner: str | int | Symbol) -> list[int]:
        return self._rows_by_owner.get(owner, [])

    @cached_property
    def _rows_by_owner(self) -> dict[str | int | Symbol, list[int]]:
        found: dict[str | int | Symbol, list[int]] = {}
        for index, row in enumerate(self.rows):
            found.setdefault(row.owner, []).append(index)
        return found

    def of_state(self, outputs: Sequence[Scalar]) -> OfState:
        return self.tape.compile(outputs, self.frames.time, self.variables, self.frames.speeds)

    def slopes(self, value: Scalar, variables: Sequence[Node]) -> list[Scalar]:
        gradient = self.tape.gradient(value)
        return [gradient.get(variable, 0.0) for variable in variables]

    def jacobian(
        self, outputs: Sequence[Scalar], variables: Sequence[Node], *inputs: Node | Sequence[Node]
    ) -> Callable[..., tuple[Array, Array]]:
        """A function of the inputs that gives the outputs and their derivatives."""
        columns = {variable: index for index, variable in enumerate(variables)}
        entries = {
            row * len(variables) + columns[variable]: slope
            for row, output in enumerate(outputs)
            for variable, slope in self.tape.gradient(output).items()
            if variable in columns
        }
        function, places = self.tape.compile([*outputs, *entries.values()], *inputs), list(entries)

        def evaluate(*arguments: object) -> tuple[Array, Array]:
            found, matrix = function(*arguments), np.zeros((len(outputs), len(variables)))
            matrix.put(places, found[len(outputs) :])
            return np.array(found[: len(outputs)]), matrix

        return evaluate

    @cached_property
    def placed(self) -> Callable[..., tuple[Array, Array]]:
        """The Cartesian coordinates, from those of the joints."""
        joints = list(self.frames.joint_variables.values())
        return self.jacobian([c.placed for c in self.frames.coordinates], joints, joints)

    @cached_property
    def joint_motion(self) -> Callable[..., tuple[Array, Array]]:
        """The joints' coordinates, their rates, and their accelerations where q'' = 0."""
        rates = [self.tape.rate(measure) for measure in self.measures.values()]
        outputs = [*self.measures.values(), *rates, *map(self.tape.rate, rates)]
        return self.jacobian(outputs, self.frames.speeds, self.variables, self.frames.speeds)

    def multibody(self, q: Array) -> Multibody:
        """The pose q sets the scale of length."""
        length = self._length(q)
        angles = np.array([coordinate.is_angle for coordinate in self.frames.coordinates])
        weights = np.where(angles, 1, 1 / length)
        rows = [row.value * (length if row.is_angle else 1) for row in self.rows]
        columns = self.columns | {self.frames.time: len(q)}
        table = [
            {columns[variable]: slope for variable, slope in self.tape.gradient(row).items()}
            for row in rows
        ]
        turning = set(ancestry(entry for row in table for entry in row.values()))
        fixed, varying = np.zeros((len(rows), len(q) + 2)), {}
        for index, entries in enumerate(table):
            entries[len(q) + 1] = rows[index]
            for column, entry in entries.items():
                if isinstance(entry, Node):
                    varying[index, column] = entry
                else:
                    fixed[index, column] = entry
        bias = [self.tape.rate(self.tape.rate(row)) for row in rows]
        state = self.frames.time, self.variables, self.frames.speeds
        forces = [*self.loads.on.values(), self.loads.supplied, self.loads.lost]
        places = np.array(list(varying), np.intp).reshape(-1, 2)
        return Multibody(
            masses=self.masses,
            length=length,
            weights=weights,
            turning=weights * [variable in turning for variable in self.variables],
            constant=fixed,
            places=(places[:, 0], places[:, 1]),
            entries=self.tape.compile(list(varying.values()), self.frames.time, self.variables),
            bias=self.of_state(bias),
            forces=self.of_state(forces),
            recording=Recording(self.tape, *state, table, bias, forces),
            sliders=self._sliders(),
        )

    @cached_property
    def masses(self) -> Array:
        masses = np.zeros(len(self.variables))
        for index, body in enumerate(self.mechanism.bodies.values()):
            mass, inertia = map(self.frames.number, (body.shape.mass, body.shape.inertia))
            masses[3 * index : 3 * index + 3] = mass, mass, inertia
        return masses

    def _length(self, q: Array) -> float:
        """Twice the longest lever arm, so that pivoting prefers to keep angles independent."""
        angles = [coordinate.node for coordinate in self.frames.coordinates if coordinate.is_angle]
        gradients = [self.tape.gradient(row.value) for row in self.rows if not row.is_angle]
        slopes = [gradient[a] for gradient in gradients for a in angles if a in gradient]
        given = {self.frames.time: 0.0} | dict(zip(self.variables, q.tolist(), strict=True))
        lever = max(map(abs, map(constant, self.tape.replay(slopes, given))), default=0.0)
        return 2 * lever if lever > 1e-9 else 1.0

    def _sliders(self) -> Sliders | None:
        if not self.rough:
            return None
        joints, number = self.rough.values(), self.frames.number
        return Sliders(
            mu_kinetic=np.array([number(joint.friction) for joint in joints if joint.friction]),
            mu_static=np.array([number(joint.holding) for joint in joints]),
            normals=np.array([self.rows_of(name)[0] for name in self.rough]),
            travel=self.rates_of(self.couplings[name].slip for name in self.rough),
        )

    def rates_of(self, speeds: Iterable[Scalar]) -> OfState:
        """For each, its gradient in the coordinates' rates, and its own rate where q'' = 0."""
        rows = ([*self.slopes(v, self.frames.speeds), self.tape.rate(v)] for v in speeds)
        return self.of_state([entry for row in rows for entry in row])

    @cached_property
    def switches(self) -> Switches:
        """Of the file's expressions. A contact or a track is soft, and error control follows it."""
        mechanism, loads = self.mechanism, self.loads
        named = {
            s: p.definition for s, p in mechanism.parameters.items() if p.definition is not None
        }
        inputs = {name: mechanism.time_functions[name] for name in mechanism.inputs}
        state = [*self.measures, *map(dot, self.measures), *loads.arguments]
        laws = [*loads.typed, *mechanism.time_functions.values()]
        return Switches([], laws, named | inputs, self.values, state)

    @contextmanager
    def holding(self, jumps: Sequence[float]) -> Iterator[None]:
        """Meanwhile the steps and signs of the state have these values, if any are given."""
        if jumps:
            self.loads.held.update(zip(self.switches.calls, jumps, strict=True))
        try:
            yield
        finally:
            self.loads.held.clear()
