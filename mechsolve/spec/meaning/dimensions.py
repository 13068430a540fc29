"""Infers the dimensions of the names that have no unit, or an `lb` that may be mass or force.

Each sum, function and key gives an equation that is linear in the exponents of the unknown
dimensions. They are solved together, the surest first, so the order of the file does not matter.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import NamedTuple

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot
from mechsolve.spec.expressions import canonical
from mechsolve.spec.homogeneity import ANYTHING, Form, Rules
from mechsolve.spec.scope import Scope, Use, split_rate
from mechsolve.spec.translate import to_sum

ASKED = "question"  # the meaning of the slot of a question's `value`
_FORCE_LETTERS = tuple("FfNPQRTWw")


class Equation(NamedTuple):
    ratio: Form  # has no dimension
    use: Use


class Solution:
    """Gaussian elimination, one equation at a time."""

    def __init__(self) -> None:
        self._solved: dict[str, Form] = {}

    def copy(self) -> "Solution":
        other = Solution()
        other._solved = dict(self._solved)
        return other

    def reduced(self, form: Form) -> Form:
        while name := next((name for name in form.unknown if name in self._solved), None):
            form *= (self._solved[name] / _unknown(name)) ** form.unknown[name]
        return form

    def add(self, ratio: Form) -> bool:
        """False if it contradicts the others, and is left out."""
        rest = self.reduced(Form(ratio.known, ratio.unknown))
        if not rest.unknown:
            return rest.known == dim.NUMBER
        name = min(rest.unknown)
        self._solved[name] = _unknown(name) / rest ** (1 / rest.unknown[name])
        return True

    def of(self, name: str) -> Dimension | None:
        return self.reduced(_unknown(name)).dimension


class Inference:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.entries = {name: entry for name, entry in scope.entries.items() if not entry.broken}
        self.pounds = {
            name: entry.quantity
            for name, entry in sorted(self.entries.items())
            if entry.quantity and len(entry.quantity.readings) > 1
        }
        self.bare = {name for name, entry in self.entries.items() if entry.is_bare}
        self._form = cache(self._typed_form)
        self._questions: list[Equation] = []
        self.equations = sorted(self._equations(), key=_order)
        self._open = self._with_pure_numbers()
        self._as_read = self._pounds_as_read()
        self.dimensions = self._as_read | self._others()

    def _typed_form(self, name: str) -> Form:
        entry = self.entries.get(name)
        if entry is None or entry.kind == "coordinate":
            known = self.scope.dimension(name)
        else:
            known = entry.quantity.fitting(None) if entry.quantity else None
            if known is None or name in self.pounds:
                return _unknown(name)
        return ANYTHING if known is None else Form(known)

    def _equations(self) -> Iterator[Equation]:
        for name, use in definitions(self.scope).items():
            if name not in self.bare:
                yield from self._of_use(use, _unknown(name))
        for use in self.scope.uses:
            wanted = use.slot.dimension
            yield from self._of_use(use, ANYTHING if wanted is None else Form(wanted))

    def _of_use(self, use: Use, wanted: Form) -> Iterator[Equation]:
        ratios: list[Form] = []

        def lookup(name: str) -> Form:
            if name not in use.locals:
                return self._form(name)
            stem, order = split_rate(name)
            if order and stem in self.entries:
                return self._form(stem) * Form(dim.RATE**order)
            own = use.locals[name]
            return ANYTHING if own is None else Form(own)

        def alike(first: Form, second: Form, _: str) -> None:
            ratios.append(first / second)

        try:
            whole = Rules(lookup, alike, use.slot.loose_literals, self.scope.exponent).whole(
                use.node
            )
        except Fault:
            return  # the reader has reported it
        if use.slot.meaning == ASKED:
            self._questions.append(Equation(whole, use))
        yield from (Equation(r, use) for r in [*ratios, whole / wanted] if not r.anything)

    def _with_pure_numbers(self) -> Solution:
        """The powers of length, which tell a pound's two readings apart.

        Beside pounds a bare number may stand for seconds at most, so it adds no length.
        """
        solution = Solution()
        for trusted in (True, False):
            for ratio, _ in self.equations if self.pounds else ():
                if trusted != (ratio.literal or bool(self.bare & ratio.unknown.keys())):
                    solution.add(_lengths(self._without_numbers(ratio)))
        return solution

    def _without_numbers(self, ratio: Form) -> Form:
        """With bare numbers taken to have no dimension, but for 0, which has any."""
        kept = {n: p for n, p in ratio.unknown.items() if not self.is_number(n)}
        return Form(ratio.known, kept)

    def is_number(self, name: str) -> bool:
        if name not in self.bare:
            return False
        entry = self.entries[name]
        return bool(to_sum(entry.node) if entry.node else entry.quantity and entry.quantity.number)

    def _pounds_as_read(self) -> dict[str, Dimension]:
        """A reading that no use decides changes no result, and only names the value."""
        solution, found = self._open.copy(), {}
        used = {name for ratio, _ in self.equations for name in ratio.unknown}
        linked = [name for name in self.pounds if name in used and not solution.of(name)]
        for name, quantity in self.pounds.items():
            usual = quantity.fitting(dim.FORCE if name.startswith(_FORCE_LETTERS) else None)
            choices = [own for own in (usual, *quantity.readings) if own]
            fits = [
                own for own in choices if name in used and self._may(solution, name, own, linked)
            ]
            found[name] = (fits or choices)[0]
            solution.add(_lengths(_unknown(name) / Form(found[name])))
        return found

    def _may(self, solution: Solution, name: str, reading: Dimension, linked: list[str]) -> bool:
        """Whether this reading leaves one for each of the pounds that may depend on it."""
        if decided := solution.of(name):
            return decided.length == reading.length
        trial = solution.copy()
        trial.add(_lengths(_unknown(name) / Form(reading)))
        return all(
            follows.length in [own.length for own in self.pounds[other].readings if own]
            for other in linked
            if (follows := trial.of(other)) and not solution.of(other)
        )

    def _others(self) -> dict[str, Dimension]:
        """A name without a unit may serve in unlike places. It then has no dimension."""
        ratios = [_unknown(name) / Form(own) for name, own in self._as_read.items()]
        unlike: set[str] = set()
        telling = [own for own in self.equations if not _is_law_in_figures(own)]
        while True:
            usable = [own for own in telling if not unlike & own.ratio.unknown.keys()]
            solution, conflicting = _solve(ratios, usable)
            if not conflicting:
                break
            unlike |= conflicting
        names = (name for name in self.entries if self._form(name).unknown)
        return {name: found for name in names if (found := solution.of(name))}

    def numbers_with_units(self) -> Iterator[Equation]:
        """The equations that hold only if some bare number stands for a length or a mass."""
        solution = Solution()
        for name, own in self._as_read.items():
            solution.add(_timeless(_unknown(name) / Form(own)))
        suspects = []
        for equation in self.equations:
            ratio = equation.ratio
            if ratio.literal or any(map(self.is_number, ratio.unknown)):
                suspects.append(equation)
            else:
                solution.add(_timeless(ratio))
        # A definition's numbers are judged by the key that it serves, so it comes last.
        for equation in sorted(suspects, key=lambda suspect: suspect.use.raw is None):
            if not solution.add(_timeless(self._without_numbers(equation.ratio))):
                yield equation

    def doubts(self) -> list[Fault]:
        """A pound that no use decides, and on which the value of a question depends."""
        faults = []
        for form, use in self._questions:
            free = self._open.reduced(self._without_numbers(form)).unknown.keys()
            for name in self.pounds:
                if free & self._open.reduced(_unknown(name)).unknown.keys():
                    message = f'"{name}" may be a mass or a force, and "{use.raw}" depends on which'
                    hint = "write lbf for pounds of force, or lbm for pounds of mass"
                    faults.append(Fault(message, hint, self.entries[name].path))
        return faults


def definitions(scope: Scope) -> dict[str, Use]:
    """Those of the derived parameters and the inputs."""
    return {
        name: Use(None, e.node, Slot(None, "", loose_literals=e.kind == "input"), e.path)
        for name, e in scope.entries.items()
        if e.node and not e.broken
    }


def _is_law_in_figures(equation: Equation) -> bool:
    """An input such as 10*sin(t), which may be anything."""
    ratio, use = equation
    own = {canonical(str(use.path[-1]))} if use.raw is None else None
    return ratio.literal and set(ratio.unknown) == own


def _solve(given: Iterable[Form], equations: list[Equation]) -> tuple[Solution, set[str]]:
    """With the names on which equations of equal rank disagree. A lower rank gives way."""
    solution = Solution()
    for ratio in given:
        solution.add(ratio)
    for _, group in groupby(equations, key=_rank):
        equal = [ratio for ratio, _ in group]
        undecided = {name for ratio in equal for name in ratio.unknown if not solution.of(name)}
        failed = [ratio for ratio in equal if not solution.add(ratio)]
        if conflicting := undecided & {name for ratio in failed for name in ratio.unknown}:
            return solution, conflicting
    return solution, set()


def _rank(equation: Equation) -> tuple[bool, bool, int]:
    """Definitions are surest, then uses with few unknowns. Last come those in which a literal
    may hide a unit; there the key that an input serves says more than its definition."""
    ratio, use = equation
    return ratio.literal, (use.raw is None) == ratio.literal, len(ratio.unknown)


def _order(equation: Equation) -> tuple[tuple[bool, bool, int], list[str], str]:
    return _rank(equation), sorted(equation.ratio.unknown), equation.ratio.known.in_base_units()


def _unknown(name: str) -> Form:
    return Form(unknown={name: Fraction(1)})


def _lengths(form: Form) -> Form:
    return replace(form, known=Dimension(length=form.known.length))


def _timeless(form: Form) -> Form:
    return replace(form, known=replace(form.known, time=0))
