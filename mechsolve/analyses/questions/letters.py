"""The letter by which a page calls what a question asks for."""

from dataclasses import replace

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.analyses.questions.context import Context
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Font, Math, Meaning, Name, Script
from mechsolve.model.asked.base import Quantity
from mechsolve.model.fields import Place
from mechsolve.model.naming import body_number
from mechsolve.model.questions import Extreme


class PageMarks:
    def __init__(self, page: MechanismPage) -> None:
        self.page, self.mechanism = page, page.mechanism

    def of_point(self, place: Place) -> str:
        letter = self.page.letter(place)
        return f"{letter.letter}{letter.sub}" if letter else ""

    def of_body(self, body: str) -> str:
        page, mechanism = self.page, self.page.mechanism
        if not isinstance(page, TreePage):
            return str(list(mechanism.bodies).index(body) + 1)
        if sum(map(page.turns, mechanism.bodies)) == 1 and page.turns(body):
            return ""
        is_short = len(body) <= 6 and body.isascii() and body.isalnum()
        return body if is_short else body_number(mechanism, mechanism.bodies[body])

    def of_joint(self, body: str) -> str:
        if isinstance(self.page, TreePage):
            return self.page.derivation.names.subscript(self.page.mechanism.bodies[body])
        page = self.page
        if isinstance(page, NumericPage) and body in page.wheels:
            return str(page.wheel_load(body).sub)
        return self.of_body(body)


def name_of(context: Context, quantity: Quantity, formula: Sum | Vec, means: Meaning) -> Math:
    """A letter that stands for `means`; or the formula itself, if it has none."""
    page, forces, basis = context.page, context.forces, context.found.basis
    if basis.released(quantity):
        page, formula = context.whole, basis.whole.formula(quantity)
        forces = page.derivation.force_dimensions if isinstance(page, TreePage) else {}
    if isinstance(formula, Sum) and formula.lone_symbol in forces:
        return page.name(formula.lone_symbol).meaning(means)
    letter = quantity.letter(PageMarks(page))
    if letter is None:
        assert isinstance(formula, Sum)
        lone = formula.lone_symbol
        return page.inline.whole(formula) if lone is None else page.name(lone).meaning(means)
    name = replace(Name.of(letter.stem, means), prefix=letter.prefix)
    if isinstance(formula, Vec):
        name = replace(name, font=Font.BOLD)
    if isinstance(quantity.subject, Place):
        is_plain = letter.mark == PageMarks(page).of_point(quantity.subject)
        return replace(name, sub=(is_plain and page.letter(quantity.subject)) or letter.mark)
    is_authors = letter.stem == context.question.name
    mark = letter.mark
    if not is_authors and not page.system.namer.is_free(letter.stem + mark):
        mark += "b"
    return subscripted(name, mark)


def subscripted(name: Name, mark: str | Math, between: str = ",") -> Name:
    if not mark or not name.sub:
        return replace(name, sub=mark or name.sub)
    parts: tuple[str | Math, ...] = name.sub if isinstance(name.sub, tuple) else (name.sub,)
    marks: Script = (*parts, between, mark)
    return replace(name, sub=marks)


def at_extreme(name: Math, extreme: Extreme | None) -> Math:
    if not extreme or (isinstance(name, Name) and name.sub in tuple(Extreme)):
        return name
    word = Extreme.MIN.value if extreme is Extreme.MIN else Extreme.MAX.value
    return subscripted(name, word) if isinstance(name, Name) else m.call(word, name)
