"""The recursion's numbers as they are printed: a row for each link, and the larger matrices."""

from dataclasses import dataclass, replace

import numpy as np

from mechsolve.algebra.rates import with_rates
from mechsolve.analyses import matrices
from mechsolve.analyses.arms.motion import instant
from mechsolve.analyses.arms.motion.instant import NOISE
from mechsolve.analyses.arms.motion.passes import Laws, given
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Accent, Font, Math, Name, Number
from mechsolve.document.metrics import TEXT_WIDTH, width
from mechsolve.document.steps import Step
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.arms.motion import ArmMotion, Worked
from mechsolve.verify.reading import Reading, read

FIRST_COLUMN, PADDING, SMALL_TYPE = 30, 10, 0.93  # of a table, in points
_TENSOR = [3, 4, 5, 3, 3, 4], [3, 4, 5, 4, 5, 5]  # the moments, then the products of inertia
_LEAST = 1e-3  # a length or a rate in SI beside which rounding is judged, where all is zero


@dataclass(frozen=True)
class Body:
    """The vectors of a link, or of a free base."""

    inertia: list[Step]  # the mass, the moments and the products
    Y: list[Step]
    Q: list[Step]
    Y_dot: list[Step]


@dataclass(frozen=True)
class Vectors(Body):
    geometry: list[Step]  # u, s and c
    B: list[Step]
    D: list[Step]
    Q_hat: list[Step]
    U: list[Step]


@dataclass(frozen=True)
class Row:
    number: int
    parent: int
    name: str
    prismatic: bool
    q: Step
    rate: Step
    effort: Step | None  # None where the acceleration is known instead
    held: bool
    h: Step
    e: Step
    carried: Step
    acceleration: Step  # name = value
    vectors: Vectors | None


class Tables:
    def __init__(self, page: ArmPage, motion: ArmMotion, worked: Worked) -> None:
        self.page, self.worked, self.laws = page, worked, Laws(motion.dynamics, worked)
        self.values, self.on = motion.dynamics.values_at(worked.now), instant.closely(worked)
        self.load = instant.least_load(worked)
        self.effort_size = max(map(abs, worked.now.efforts)) + self.load

    def rows(self, detailed: bool) -> list[Row]:
        """With as many figures as the widest table has room for."""
        for figures in (4, 3, 2):
            rows = [self._row(j, figures, detailed) for j in self.laws.tree.outward]
            if _widest(rows) <= TEXT_WIDTH - FIRST_COLUMN:
                break
        return rows

    def _row(self, j: int, figures: int, detailed: bool) -> Row:
        laws, now, link = self.laws, self.worked.now, self.page.arm.links[j]
        whole, size = laws.reduced[j], self.effort_size
        q, rate, _ = (self.values[name] for name in with_rates([link.coordinate]))

        def cell(value: float, law: Math, least: float = _LEAST) -> Step:
            return self.page.alone(_number(value, least, figures), read(law, {}), self.on, least)

        free = j not in laws.known
        gain = _number(now.accelerations[j], 1.0, figures)
        return Row(
            number=j + 1,
            parent=laws.tree.links[j].parent + 1,
            name=link.name,
            prismatic=not link.revolute,
            q=cell(now.q[j], given(q)),
            rate=cell(now.rates[j], given(rate)),
            effort=cell(laws.passes.efforts[j], laws.effort(j), size) if free else None,
            held=j in laws.held,
            h=cell(whole.pivot, laws.h(j), self.load),
            e=cell(whole.surplus, laws.e(j), size),
            carried=cell(laws.carried(j), laws.U_A_Y_dot(j), size),
            acceleration=self.page.step(
                replace(self._acceleration(j + 1), sub="j"), gain, on=self.on
            ),
            vectors=self._vectors(j, figures) if detailed else None,
        )

    def _acceleration(self, number: int) -> Name:
        """Of any joint, by the direct solution."""
        direct, shares = self.worked.direct, self.laws.tree.coupling[number - 1]
        value = shares @ direct.accelerations[: len(shares)]
        size = max(direct.acceleration_size, 1.0) * abs(shares).max()
        return Name("q", str(number), accent=Accent.DDOT, means=Reading(value, size))

    def _vectors(self, j: int, figures: int) -> Vectors:
        laws, own, whole = self.laws, self.laws.motions[j], self.laws.reduced[j]
        return Vectors(
            **vars(self.body(j, figures)),
            geometry=self.vector(laws.geometry(j).ravel(), laws.posed_geometry(j), figures),
            B=self.vector(own.B, laws.B(j), figures),
            D=self.vector(own.D, laws.D(j), figures),
            Q_hat=self.vector(whole.Q, laws.Q_hat(j), figures, least=self.load),
            U=self.vector(whole.MB, laws.U(j), figures, least=self.load),
        )

    def body(self, j: int, figures: int = 4) -> Body:
        laws, own = self.laws, self.laws.motions[j]
        posed = read(laws.posed_inertia(j), {}).value
        mass = self.vector(own.M[:1, 0], given(posed[1, 1]), figures, group=1, least=0.0)
        xx, xy, xz, yy, yz, zz = posed[3:, 3:][np.triu_indices(3)]
        tensor = given([xx, yy, zz, xy, xz, yz])
        return Body(
            inertia=mass + self.vector(own.M[_TENSOR], tensor, figures, group=6, least=0.0),
            Y=self.vector(own.Y, laws.Y(j), figures),
            Q=self.vector(own.Q, laws.Q(j), figures, least=self.load),
            Y_dot=self.vector(laws.passes.Y_dots[j], laws.Y_dot(j), figures, least=1.0),
        )

    def vector(
        self, values: Array, law: Math, figures: int, group: int = 3, least: float = _LEAST
    ) -> list[Step]:
        """What is lost in the rounding of the largest component in its `group` shows as 0."""
        truth, size = read(law, {})
        least, steps = max(least, abs(values).max()), []
        pairs = zip(values.reshape(-1, group), np.reshape(truth, (-1, group)), strict=True)
        for part, truths in pairs:
            unseen = 10.0**-figures * abs(part).max()
            blur = 2 * abs(truths).max() / 10**figures
            for value, own in zip(part.tolist(), truths.tolist(), strict=True):
                lost = abs(value) < unseen
                scale = max(least, size, blur / self.on.tolerance if lost else 0)
                number = _number(0.0 if lost else value, least, figures)
                steps.append(self.page.alone(number, own, self.on, scale))
        return steps

    def quotient(self, j: int) -> Step:
        """The joint's acceleration, with the numbers put in."""
        whole, carried = self.laws.reduced[j], self.laws.carried(j)
        size = max(abs(whole.surplus), abs(carried), self.load)
        terms = [_number(value, size) for value in (whole.surplus, -carried)]
        fraction = m.add(*(term for term in terms if term.value)) / _number(whole.pivot, 0.0)
        name, value = self._acceleration(j + 1), self.worked.now.accelerations[j]
        return self.page.step(
            name, fraction, _number(value, 1.0), on=self.on, scale=size / whole.pivot
        )

    def reduced(self, number: int) -> list[Step]:
        """M and Q of a body with all that is outboard of it. The base has the number 0."""
        j, mark, laws = number - 1, str(number), self.laws
        M = Name("M", mark, font=Font.SANS, accent=Accent.HAT, means=read(laws.M_hat(j), {}))
        Q = Name("Q", mark, font=Font.BOLD, accent=Accent.HAT, means=read(laws.Q_hat(j), {}))
        return self.matrix(M, laws.reduced[j].M) + self.matrix(Q, laws.reduced[j].Q)

    def matrix(self, name: Name, values: Array, least: float = 0.0) -> list[Step]:
        """To four figures, or to three if it is then narrow enough to stay whole."""
        least = max(least, self.load, abs(values).max())
        kept = np.where(abs(values) > NOISE * least, values, 0.0)
        fits = (
            width(matrices.block(self.page, kept, digits=matrices.four_figures)) <= matrices.WIDEST
        )
        digits = matrices.four_figures if fits else matrices.three_figures
        return matrices.numeric(self.page, name, kept, on=self.on, digits=digits, scale=least)

    def equation(self, left: list[Step], unknowns: Array, right: list[Step]) -> list[Step]:
        """A printed matrix times the `unknowns` must give a printed column."""
        direct, product = self.worked.direct, left[0].members[-1] * given(unknowns)
        self.page.step(
            product, right[0].members[-1], on=self.on, scale=direct.effort_size + self.load
        )
        return left + right


def _number(value: float, beside: float, figures: int = 4) -> Number:
    return numbers.number(float(value) if abs(value) > NOISE * beside else 0.0, figures, trim=True)


def _widest(rows: list[Row]) -> float:
    """Of the tables of vectors, in points."""
    pairs = [(row, row.vectors) for row in rows if row.vectors]
    tables = (
        [own.geometry for _, own in pairs],
        [own.inertia for _, own in pairs],
        [[*vector, row.h, row.e] for row, own in pairs for vector in (own.Q_hat, own.U)],
        [[row.carried, row.acceleration, *own.Y_dot] for row, own in pairs],
    )
    return max(
        sum(
            SMALL_TYPE * max(width(s.members[-1]) for s in own) + PADDING
            for own in zip(*t, strict=True)
        )
        - PADDING
        for t in tables
    )
