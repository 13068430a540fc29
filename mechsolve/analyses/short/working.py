"""The one printer of a question's working: law, numbers, answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sympy import Symbol

from mechsolve.algebra.sums import ONE, Sum, root
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.short import conversions, rounding, symbols
from mechsolve.analyses.short.asked import Part
from mechsolve.analyses.short.conditions import ByTrial
from mechsolve.analyses.short.laws import Group, Law, Position
from mechsolve.analyses.short.letters import Letters
from mechsolve.analyses.short.numerically import Numerically
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.plan import Block
from mechsolve.analyses.short.results import Boxes, Result, arrow, with_sense
from mechsolve.analyses.short.sheet import signed_letter
from mechsolve.analyses.short.solution import ShortSolution, Way, passing_over
from mechsolve.analyses.short.views import Key, Numbered, Row, Text, Working
from mechsolve.analyses.stages.holders import holder
from mechsolve.analyses.statement.asked import asked, condition, heading_of, phrase
from mechsolve.document.mathematics import Math, Number
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim

QUOTED = 110.0  # points, for a sign mark and a quoted law


def workings(page: MechanismPage, work: Work[Any]) -> list[Working]:
    """One for each question."""
    with passing_over("its laws"):
        return _written(ShortSolution(page, work))
    return _written(ShortSolution(page, work, bare=True))


def _written(solution: ShortSolution) -> list[Working]:
    writer = Writer(solution)
    return [writer.working(way) for way in solution.ways]


class Writer:
    def __init__(self, solution: ShortSolution) -> None:
        self.solution, self.sheet = solution, solution.sheet
        laws = [law for way in solution.ways for law in way.laws]
        used = {name for law in laws for name in law.left.symbols | law.right.symbols}
        for target in (way.target for way in solution.ways):
            used.update(
                *(own.shown.symbols for own in target.parts), (target.size or Sum()).symbols
            )
        self.pen = Pen(self.sheet, Letters(self.sheet, used), solution.tolerance)
        self.pen.kept_unit = conversions.common_unit(self.sheet, laws)
        self.by_group: dict[Group, list[Law]] = defaultdict(list)
        for law in (law for law in laws if law.group):
            self.by_group[law.group].append(law)  # type: ignore[index]
        self.told: set[Position] = set()
        if self.sheet.has_numbers:
            self._carry_figures()

    def _carry_figures(self) -> None:
        blocks, boxed = list[Block](), dict[Symbol, Number]()
        for way in self.solution.ways:
            boxes, size = Boxes(self.pen, way), way.target.size
            blocks += way.blocks
            boxed |= {s: boxes.number(own) for own in boxes.parts if (s := own.shown.lone_symbol)}
            if size is not None and all(size.expr not in own.gives for own in blocks):
                first, second = (own.shown for own in way.target.parts)
                blocks.append(Block((Law(size, root(first**2 + second**2)),), (size.expr,)))
                boxed[size.expr] = boxes.number(Part(size))
        rounding.carry(self.pen, blocks, boxed)

    def working(self, way: Way) -> Working:
        pen = self.pen
        self.way, self.boxes = way, Boxes(pen, way)
        self.lines: list[View] = []
        self.results: list[Result] = []
        self.waiting = list(self.boxes.parts)
        self.group: Group | None = None
        self.reason: Phrase | None = None
        pen.asked = {name for own in self.waiting if (name := signed_letter(own.shown))}
        when = way.answer.question.when
        if when and when.falling and not way.is_numerical and pen.is_new((way.position, "lets go")):
            self._say(Phrase("short.lets_go", force=condition(pen.page, when)))
        for step in conversions.of_givens(pen, way.laws):
            self._say(None, step)
        for block in way.blocks:
            self._block(block)
        self._remaining()
        new = sorted(pen.letters.numbered - self.told, key=pen.number)
        self.told.update(new)
        part = way.answer.question.part
        said, assumed = asked(pen.page, way.answer.question), symbols.assumed(self.solution, way)
        heading = heading_of(pen.page, way.answer.question)
        return Working(
            heading or said,
            part.letter if part and pen.is_new(part) else "",
            part is None and heading is not None,
            part is None and pen.page.mechanism.asks_only_questions and not self.solution.ways[1:],
            assumed,
            [Numbered(pen.number(own), pen.worded(own.words)) for own in new if own.words],
            self.lines,
            self._remark(),
            Key(said, self.results, assumed),
            pen.letters.by_time(self.told),
        )

    def _block(self, block: Block) -> None:
        if block.trial:
            self._say(block.trial.verdict(self.pen))
            self.reason = None
            return
        pen, own = self.pen, [law for law in block.laws if not law.is_taken]
        if len(block.laws) == 1 and own and _defines(turned := _turned(own[0]), block):
            own = [turned]
        solved = symbols.solved(pen, block, self.way) if not self.sheet.has_numbers else {}
        if own and len(block.laws) == 1 and _defines(own[0], block):
            self._definition(own[0], solved)
            return
        if not own:
            self._learn(block.gives, solved)
        for law in (law for law in block.laws if law.is_taken):
            self._introduce(law)
            self._hand_over(law)
        for law in own:
            self._introduce(law)
            self._reason(law)
            self.lines.append(self._row(law, self._forms(law, block)))
        if not own:
            if self.lines and isinstance(self.lines[-1], Numerically):
                parts = [part for part in self.waiting if signed_letter(part.shown) in block.gives]
                self.lines += [Row(results=list(map(self._boxed, parts)))] if parts else []
            return
        self._learn(block.gives, solved)
        results = [result for name in block.gives if (result := self._result(name))]
        if len(block.laws) > 1 and results:
            self.lines.append(Row(quoted=Phrase("short.together"), results=results))
        elif results:
            assert isinstance(self.lines[-1], Row)
            self.lines[-1] = replace(self.lines[-1], results=results)

    def _learn(self, letters: Sequence[Symbol], solved: dict[Symbol, Sum]) -> None:
        self.pen.known.update(letters)
        self.pen.formulae.update(solved)

    def _introduce(self, law: Law) -> None:
        group = law.group
        if group and not self._is_at_work(group):
            return
        if group and self.pen.is_new(group):
            if view := group.introduction(self.by_group[group], self.pen):
                self.lines.append(view)
                self.group = group
        elif group and group is not self.group and law.quoted and group.reminder(self.pen):
            self._say(group.reminder(self.pen))
            self.group = group

    def _is_at_work(self, group: Group) -> bool:
        """A method's group is not introduced for a mere definition, such as that of I_G."""
        used = (law for law in self.way.laws if group.leads_to(law))
        has_method = any(group.leads_to(law) and law.method for law in self.sheet.laws)
        return not has_method or any(law.method or law.is_taken for law in used)

    def _hand_over(self, law: Law) -> None:
        assert law.group
        taken = [own for own in self.way.laws if own.group is law.group and own.is_taken]
        if law is taken[-1] and (view := law.group.taken(taken, self.pen)):
            self.lines.append(view)

    def _reason(self, law: Law, value: Step | None = None) -> None:
        """Laws in a row that have one reason give it once."""
        words = law.reason if law.reason != self.reason else None
        self.reason = law.reason
        if words or value:
            self._say(words, value)

    def _say(self, words: Phrase | None, value: Step | None = None) -> None:
        last = self.lines[-1] if self.lines else None
        if value and not words and isinstance(last, Text) and last.values and not last.words:
            self.lines[-1] = replace(last, values=[*last.values, value])
        else:
            self.lines.append(Text(words and self.pen.worded(words), [value] if value else []))

    def _row(self, law: Law, forms: Sequence[Step], results: Sequence[Result] = ()) -> Row:
        quoted = law.quoted and self.pen.worded(law.quoted)
        return Row(arrow(law.positive, self.sheet.has_numbers), quoted, forms, results)

    def _forms(self, law: Law, block: Block) -> list[Step]:
        """In letters only if there is room, or no quoted law to say what it is."""
        pen, scale = self.pen, self.solution.scale(law)
        working = [law.working(pen)] if law.working else []
        general = pen.step(law.left, *working, law.right, scale=scale)
        common = self._cancelling(law, block)
        sides = (pen.with_numbers(own / common) for own in (law.left, law.right))
        put_in = pen.step(*sides, scale=scale / abs(self.sheet.value(common)))
        if general.ends().members == put_in.members or width(put_in) > 3 * LINE:
            return [general]
        if not self.sheet.has_numbers:
            return [general]
        room = LINE + 40 - QUOTED - (0 if block.laws[1:] else 80)
        if law.quoted and not working and width(general) + width(put_in) > room:
            return [put_in]
        return [general, put_in]

    def _cancelling(self, law: Law, block: Block) -> Sum:
        """A mass that is in every term and has no number. Among numbers, m would read as metres."""
        for name in sorted(law.residual.symbols - self.pen.known - set(block.gives), key=str):
            own, letter = self.sheet.variables[name], Sum.of(name)
            is_factor = not any((side / letter).has([name]) for side in (law.left, law.right))
            if own.dimension == dim.MASS and own.value and is_factor and self.sheet.has_numbers:
                return letter
        return ONE

    def _definition(self, law: Law, solved: dict[Symbol, Sum]) -> None:
        """letter = formula = numbers = value. A short one that is no answer stands in the text."""
        pen, letter, scale = self.pen, law.left.expr, self.solution.scale(law)
        self._introduce(law)

        def members(inline: bool) -> list[Math]:
            found = [pen.name(letter), *([law.working(pen)] if law.working else [])]
            if law.right.number is not None and self.sheet.has_numbers:
                return found
            found.append(pen.formula(law.right, inline))
            if self.sheet.has_numbers and signed_letter(law.right) is None:
                found.append(pen.with_numbers(law.right, inline))
            return found

        shown, in_text = members(False), members(True)
        self._learn([letter], solved)
        is_answer = letter in pen.asked
        result = self._result(letter)
        if is_answer and result:
            self._reason(law)
            step = pen.step(*shown, scale=scale) if shown[1:] else result.step
            is_bare = step.members == result.step.members
            is_plain = is_bare and (law.quoted or law.reason)
            self.lines.append(self._row(law, [] if is_plain else [step], [result]))
            return
        value = result.step.members[1:] if result else ()
        step = pen.step(*in_text, *value, scale=scale)
        if law.quoted or law.working or law.positive is not None or width(step) > LINE / 2:
            self._reason(law)
            self.lines.append(self._row(law, [pen.step(*shown, *value, scale=scale)]))
        else:
            self._reason(law, step)

    def _result(self, letter: Symbol) -> Result | None:
        part = next((own for own in self.waiting if signed_letter(own.shown) == letter), None)
        if part:
            return self._boxed(part)
        if self.sheet.has_numbers:
            laws = [law for way in self.solution.ways for law in way.laws if not law.is_taken]
            return with_sense(self.pen, letter, conversions.of_result(self.pen, letter, laws))
        return symbols.result(self.pen, letter)

    def _boxed(self, part: Part) -> Result:
        self.waiting.remove(part)
        has_numbers = self.sheet.has_numbers
        self.results.append(self.boxes.of(part) if has_numbers else symbols.box(self.boxes, part))
        return self.results[-1]

    def _remaining(self) -> None:
        """What was found earlier or numerically, has no letter, or is a vector's size."""
        pen = self.pen
        if self.waiting:
            formulae = [own.shown for own in self.waiting if signed_letter(own.shown) is None]
            forms = [pen.step(own, pen.with_numbers(own)) for own in formulae if own.symbols]
            if not (forms or (self.lines and isinstance(self.lines[-1], Numerically | ByTrial))):
                self._say(Phrase("short.from_above"))
            results = list(map(self._boxed, list(self.waiting)))
            self.lines.append(Row(None, None, forms if self.sheet.has_numbers else [], results))
        if resultant := self.boxes.resultant():
            self.results.append(resultant[1])
            self.lines.append(Row(forms=[resultant[0]], results=[resultant[1]]))

    def _remark(self) -> Phrase | None:
        answer = self.way.answer
        if contact := answer.found.basis.released(answer.question.quantity):
            return Phrase("contacts.no_force", holder=holder(self.pen.page, contact))
        first, *others = answer.numbers
        has_arrow = any(own.arrow for own in self.results)
        if others or not first or has_arrow or not self.sheet.has_numbers:
            return None
        sign, mechanism = 1 if first > 0 else -1, answer.found.basis.mechanism
        words = answer.question.quantity.meaning_of_sign(mechanism, sign, bool(self.by_group))
        return phrase(words) if words else None


def _turned(law: Law) -> Law:
    """With a lone letter first, unless a quoted law or a working fixes its sides."""
    is_fixed = law.positive is not None or law.working or law.left.lone_symbol is not None
    return law if is_fixed else replace(law, left=law.right, right=law.left)


def _defines(law: Law, block: Block) -> bool:
    return law.left.lone_symbol in block.gives and law.left.expr not in law.right.symbols
