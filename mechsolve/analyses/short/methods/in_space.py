"""Particles in space: Newton's law along each axis, and each vector from its components."""

from mechsolve.algebra.sums import Sum, hold, root, total
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.asked import scalar
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.document.words import Phrase
from mechsolve.model.asked.in_space import AXES, PER_MASS, Along, InSpace, Vector
from mechsolve.model.interfaces import Turn
from mechsolve.model.joints import Polar
from mechsolve.model.methods import Method

_CYLINDRICAL = (Along.RADIAL, Along.TRANSVERSE, Along.Z)


def offer(sheet: Worksheet) -> None:
    for position in sheet.positions:
        _newton(sheet, position)
    for answer, (position, _) in sheet.asked.items():
        if isinstance(answer.found.quantity, InSpace):
            _define(sheet, position, answer.found.quantity, _shown(sheet, answer))


def _shown(sheet: Worksheet, answer: Answer) -> Sum:
    return sheet.asked[answer][1].parts[0].shown


def _definition(asked: InSpace) -> Phrase:
    return Phrase("space.definition", vector=asked.vector.noun, along=asked.along.value)


def _newton(sheet: Worksheet, position: Position) -> None:
    assert position.derivation
    for free in position.derivation.newton_euler.free_bodies.values():
        body = free.body
        marks = ("r", "theta") if isinstance(body.joint, Polar) else ("x", "y")
        is_alone = len(position.basis.mechanism.heights) == 1
        noun = None if is_alone else sheet.page.noun(body.height_of or body.name)
        first, _ = body.joint.support(Turn(), body.shape).axes
        for balance in (own for own in free.balances if own.axis is not None):
            assert balance.axis is not None
            mark = "z" if body.height_of else marks[bool(balance.axis - first)]
            left, right = (
                sheet.at(position, own) for own in (balance.equation.lhs, balance.equation.rhs)
            )
            quoted = sentence("forces", body=noun, axis=mark, moves=True)
            sheet.offer(Law(left, right, Method.FORCE_ACCELERATION, quoted))


def _define(sheet: Worksheet, position: Position, asked: InSpace, letter: Sum) -> None:
    mechanism = position.basis.mechanism
    is_polar = isinstance(mechanism.bodies[asked.subject.body].joint, Polar)

    def part(**changes: object) -> Sum:
        own = asked.model_copy(update=changes)
        named = scalar(sheet, position, own)
        _define(sheet, position, own, named)
        return named

    if asked.along is Along.SIZE:
        axes = _CYLINDRICAL if is_polar and not asked.other else AXES
        sheet.offer(Law(letter, root(total(part(along=own) ** 2 for own in axes)), cost=0.3))
    elif asked.vector in PER_MASS:
        mass = hold(mechanism.shape(asked.subject.body).mass)
        sheet.offer(
            Law(
                letter,
                mass * part(vector=PER_MASS[asked.vector]),
                quoted=_definition(asked),
                cost=0.3,
            )
        )
    elif asked.vector in (Vector.ANGULAR_MOMENTUM, Vector.GRADIENT):
        formula = sheet.at(position, asked.formula(position.basis.system))
        sheet.offer(Law(letter, formula, quoted=_definition(asked), cost=0.5))
    elif asked.along in _CYLINDRICAL[:2] and not asked.other and asked.vector in PER_MASS.values():
        quoted = Phrase("space.polar", vector=asked.vector.value, along=asked.along.value)
        formula = sheet.at(position, asked.formula(position.basis.system))
        sheet.offer(Law(letter, formula, quoted=quoted, cost=0.5))
