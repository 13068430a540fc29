"""The conditions under which a Jacobian stretches every direction alike, solved in turn."""

from dataclasses import dataclass, field
from itertools import combinations

import sympy
from sympy import Expr, default_sort_key

from mechsolve.algebra.functions import plain_sympy
from mechsolve.algebra.polynomials import Poly
from mechsolve.algebra.sums import Sum, inside
from mechsolve.algebra.trig import is_wave
from mechsolve.derive.arms.poses import transposed
from mechsolve.derive.arms.task import TaskJacobian
from mechsolve.model import dimensions as dim
from mechsolve.model.manipulator import Manipulator


@dataclass
class Isotropy:
    gram: list[list[Poly]]  # JᵀJ, or JJᵀ where there are joints to spare
    conditions: list[Sum]  # each must be zero
    solved: dict[Expr, Expr] = field(default_factory=dict)  # lengths, slides, cosines and sines
    left: list[Sum] = field(default_factory=list)  # the conditions that remain
    impossible: bool = False
    gain: Sum | None = None  # the diagonal of `gram` there

    @property
    def angles(self) -> dict[Sum, tuple[Sum, Sum]]:
        """The two values of each angle whose cosine or sine is known."""
        found = {}
        for wave, value in self.solved.items():
            if isinstance(wave, sympy.cos):
                found[inside(wave)] = Sum.of(sympy.acos(value)), -Sum.of(sympy.acos(value))
            elif isinstance(wave, sympy.sin):
                first = Sum.of(sympy.asin(value))
                found[inside(wave)] = first, Sum.of(sympy.pi) - first
        return found


def isotropy(task: TaskJacobian) -> Isotropy:
    assert task.symbolic
    written, zero = task.symbolic.written, task.symbolic.ring.zero
    lines = transposed(task.matrix) if len(task.rows) >= len(task.joints) else task.matrix
    gram = [[sum((x * y for x, y in zip(a, b, strict=True)), zero) for b in lines] for a in lines]
    places = range(len(gram))
    wanted = [gram[i][j] for i, j in combinations(places, 2)]
    wanted += [gram[i][i] - gram[-1][-1] for i in places[-2::-1]]
    found = Isotropy(gram, [written(condition) for condition in wanted if condition])
    waiting = [_plain(task.arm, condition) for condition in found.conditions]
    while waiting := [c for c in (_reduced(task.arm, c, found.solved) for c in waiting) if c != 0]:
        found.impossible = any(_never_zero(task.arm, condition) for condition in waiting)
        step = None if found.impossible else _next_step(task.arm, waiting)
        if step is None:
            break
        found.solved = {k: sympy.expand(v.subs(step)) for k, v in found.solved.items()} | step
    found.left = [Sum.of(condition) for condition in waiting]
    found.impossible |= any(
        is_wave(wave) and value.is_number and bool(abs(value) > 1)
        for wave, value in found.solved.items()
    )
    found.gain = Sum.of(_substituted(_plain(task.arm, written(gram[-1][-1])), found.solved))
    return found


def _plain(arm: Manipulator, value: Sum) -> Expr:
    return plain_sympy(arm.expanded(value).expr)


def _substituted(value: Expr, solved: dict[Expr, Expr]) -> Expr:
    squares = {
        (sympy.sin if isinstance(wave, sympy.cos) else sympy.cos)(*wave.args) ** 2: 1 - known**2
        for wave, known in solved.items()
        if is_wave(wave)
    }
    return sympy.expand(value.subs(squares).subs(solved))


def _reduced(arm: Manipulator, condition: Expr, solved: dict[Expr, Expr]) -> Expr:
    """Without the factors that are mere lengths."""
    top = sympy.fraction(sympy.together(_substituted(condition, solved)))[0]
    kept = [
        factor
        for factor in sympy.Mul.make_args(sympy.factor_terms(sympy.expand(top)))
        if not factor.is_number and factor.as_base_exp()[0] not in arm.parameters
    ]
    return sympy.expand(sympy.Mul(*kept)) if top != 0 else top


def _never_zero(arm: Manipulator, condition: Expr) -> bool:
    """A constant sum of positive lengths."""
    value = Sum.of(condition)
    constant = not value.has(arm.coordinates) and not any(map(is_wave, value.atoms))
    return constant and (value.negative or (-value).negative)


def _next_step(arm: Manipulator, conditions: list[Expr]) -> dict[Expr, Expr] | None:
    """A condition on the lengths alone, or else one that is linear in its one variable."""
    for condition in sorted(conditions, key=lambda c: len(c.free_symbols & arm.coordinates.keys())):
        value = Sum.of(condition)
        moving = [atom for atom in value.atoms if atom.free_symbols & arm.coordinates.keys()]
        if len(moving) == 1:
            slope = condition.coeff(moving[0])
            rest = sympy.expand(condition - slope * moving[0])
            if slope != 0 and not rest.has(moving[0]):
                return {moving[0]: sympy.expand(-rest / slope)}
        lengths = [s for s in value.symbols if arm.dimension_of(s) == dim.LENGTH]
        for length in () if moving else sorted(lengths, key=default_sort_key):
            if (root := _positive_root(condition, length)) is not None:
                return {length: root}
    return None


def _positive_root(condition: Expr, length: Expr) -> Expr | None:
    """If there is just one."""
    positive = {name: sympy.Dummy(positive=True) for name in condition.free_symbols}
    polynomial = condition.subs(positive).as_poly(positive[length])
    if polynomial is None or polynomial.degree() > 2:
        return None
    roots = [root for root in sympy.roots(polynomial) if root.is_positive is not False]
    return roots[0].subs({v: k for k, v in positive.items()}) if len(roots) == 1 else None
