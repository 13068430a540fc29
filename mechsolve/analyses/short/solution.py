"""Plans a problem's short solution: for each question in turn, the laws that lead to it."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, term_values
from mechsolve.algebra.trig import is_wave
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.questions.sections import answers_of
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short import numerically
from mechsolve.analyses.short.asked import Target
from mechsolve.analyses.short.cases import filled
from mechsolve.analyses.short.conditions import Searched
from mechsolve.analyses.short.laws import Law, Position, Trial
from mechsolve.analyses.short.methods import methods_for
from mechsolve.analyses.short.plan import Block, Undetermined, just_in_time, plan, sizes_of
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.steps import FalseStep
from mechsolve.model.faults import Fault
from mechsolve.model.methods import Method

OTHER_METHOD = 5  # how many times dearer a law is, if it is not of the chapter's method
NOISE = 1e-8  # of the largest letter of its kind
_WITHOUT = "the short solution does without"


class PassedOver(UserWarning):
    """A method has failed, or has offered a false law. The solution does without it."""


@dataclass(frozen=True, eq=False)
class Way:
    """To one answer."""

    answer: Answer
    position: Position
    target: Target
    blocks: list[Block]

    @property
    def laws(self) -> list[Law]:
        return [law for block in self.blocks for law in block.laws]

    @property
    def is_numerical(self) -> bool:
        return any(isinstance(law.group, numerically.Numerical | Searched) for law in self.laws)


class ShortSolution:
    """A `bare` one has no laws. It only says that the answers were found numerically."""

    def __init__(self, page: MechanismPage, work: Work[Any], bare: bool = False) -> None:
        self.sheet = sheet = filled(page, work, None if bare else _offer_all)
        self.tolerance = max(own.basis.agreement[own.run is not None] for own in sheet.positions)
        self.tolerance = max(self.tolerance, 1e-6)
        self._clean()
        self.laws = [law for law in sheet.laws if self._holds(law)]
        lacking = [name for name in page.mechanism.unknowns if not self._is_fixed(name)]
        self.laws += Searched(sheet).laws(lacking)
        self.found: set[Symbol] = set()
        self._tried: set[Trial] = set()
        self.ways = [
            Way(answer, position, own, self._blocks(answer, position, own))
            for answer in answers_of(work)
            for position, own in [sheet.asked[answer]]
        ]
        self._refuse_declined()

    def _is_fixed(self, name: Symbol) -> bool:
        try:
            plan(self.laws, self.sheet.variables, [name])
        except Undetermined:
            return False
        return True

    def _clean(self) -> None:
        """Rounding leaves a little of a zero."""
        variables, largest = self.sheet.variables, dict[object, float]()
        for own in variables.values():
            largest[own.dimension] = max(largest.get(own.dimension, 0.0), abs(own.value))
        noise = NOISE
        for answer in self.sheet.asked:  # a tiny answer is no rounding, nor is what leads to it
            size, dimension = abs(complex(*answer.numbers)), answer.found.dimension
            if size and largest.get(dimension):
                noise = min(noise, size / largest[dimension] / 100)
        for name, own in variables.items():
            if not (own.stated or own.is_no_rounding) and abs(own.value) < max(
                noise * largest[own.dimension], 1e-13
            ):
                variables[name] = replace(own, value=0.0)
        self.sizes = sizes_of(variables)

    def scale(self, law: Law) -> float:
        """Of its terms, with each zero among its letters taken to be small."""
        variables, names = self.sheet.variables, law.left.symbols | law.right.symbols
        values = {name: variables[name].value or self.sizes.get(name, 1) / 100 for name in names}
        terms = term_values(law.left, values) + term_values(law.right, values)
        # A cosine that passes through zero is as exact as its angle, and no more.
        for atom in filter(is_wave, law.left.atoms | law.right.atoms):
            for name in atom.free_symbols:
                terms += term_values(law.residual.diff(name) * name / 100, values)
        return sum(map(abs, terms))

    def _holds(self, law: Law) -> bool:
        try:
            error, scale = abs(self.sheet.value(law.residual)), self.scale(law)
        except UNDEFINED:
            return False  # as v²/ρ is on a straight stretch
        # A crude integration may keep a true law only roughly. It is then of no use.
        if error > 1e-2 * scale:
            said = law.quoted or law.reason
            message = (
                f"{_WITHOUT} a false law, {said.key if said else ''}: {law.left} = {law.right}"
            )
            warnings.warn(message, PassedOver, stacklevel=1)
        return error <= self.tolerance * scale

    def _blocks(self, answer: Answer, position: Position, aim: Target) -> list[Block]:
        wanted = [name for part in aim.parts for name in sorted(part.shown.symbols, key=str)]
        return self._reached(wanted, position, answer.question.method)

    def _reached(
        self, wanted: Sequence[Symbol], position: Position, method: Method | None
    ) -> list[Block]:
        """With the trials that its laws rest on, and those that these rest on in turn."""
        blocks: list[Block] = []
        while True:
            rest = self._planned(wanted, position, method)
            trials = (law.trial for block in rest for law in block.laws if law.trial)
            trial = next((own for own in trials if own not in self._tried), None)
            if trial is None:
                self.found.update(name for block in rest for name in block.gives)
                return blocks + rest
            self._tried.add(trial)
            blocks += [*self._reached(trial.letters, position, method), Block((), (), trial)]

    def _planned(
        self, wanted: Sequence[Symbol], position: Position, method: Method | None
    ) -> list[Block]:
        # Between impacts, a momentum problem goes by work and energy.
        is_struck = method is Method.IMPULSE_MOMENTUM and self.sheet.events
        ally = Method.WORK_ENERGY if is_struck else None

        def cost(law: Law) -> float:
            is_other = method and law.method not in (None, method, ally)
            # Of two that say the same, one with no introduction is the shorter.
            return law.cost * (OTHER_METHOD if is_other else 1) + (0.001 if law.group else 0)

        laws = self.laws
        for resort in (numerically.by_integrating, numerically.by_solving, None):
            variables = {
                name: replace(own, stated=True) if name in self.found else own
                for name, own in self.sheet.variables.items()
            }
            try:
                ways = plan(laws, variables, wanted, cost)
                return numerically.ahead([own for way in ways for own in just_in_time(way)])
            except Undetermined:
                if resort is None:
                    raise
                unknowns = [s for s in self.sheet.page.mechanism.unknowns if s not in self.found]
                if unknowns:  # the motion cannot be followed without them
                    first = self._planned(unknowns, position, method)
                    self.found.update(name for block in first for name in block.gives)
                    return first + self._planned(wanted, position, method)
                laws = laws + resort(self.sheet, position)
                self._clean()
        raise AssertionError("the last resort gives every letter")

    def _refuse_declined(self) -> None:
        used = {law.method for way in self.ways for law in way.laws}
        for way in self.ways:
            question = way.answer.question
            # A chapter may hold a question that takes no method, such as that for a centroid.
            if not (
                question.method_path or way.is_numerical or any(own.method for own in way.laws)
            ):
                continue
            if question.method in self.sheet.declined and question.method not in used:
                reason = self.sheet.declined[question.method]
                message = f'the method "{question.method}" does not apply: {reason}'
                path = question.method_path or question.path
                raise Fault(message, "set another `method` for this problem", path)


def _offer_all(sheet: Worksheet) -> None:
    for name in methods_for(sheet.page.mechanism):
        with passing_over(f"the method {name}"):
            import_module(f"{__package__}.methods.{name}").offer(sheet)


@contextmanager
def passing_over(part: str) -> Iterator[None]:
    """The answers have been checked, so a fault in their working must not keep them back."""
    try:
        yield
    except (Fault, FalseStep):
        raise
    except Exception as error:
        warnings.warn(f"{_WITHOUT} {part}: {error!r}", PassedOver, stacklevel=1)
