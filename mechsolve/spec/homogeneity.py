"""The dimension of an expression, and what its sums and functions require of their parts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.spec.expressions import Node
from mechsolve.spec.translate import to_sum


@dataclass(frozen=True)
class Form:
    """A dimension, times powers of the dimensions of names that are not known yet."""

    known: Dimension = dim.NUMBER
    unknown: Mapping[str, Fraction] = field(default_factory=dict)
    literal: bool = False  # it holds a number that may take whichever dimension fits
    anything: bool = False  # nothing can be said of it, as of 0

    def __mul__(self, other: "Form") -> "Form":
        powers = dict(self.unknown)
        for name, power in other.unknown.items():
            powers[name] = powers.get(name, Fraction(0)) + power
        return Form(
            self.known * other.known,
            {name: power for name, power in powers.items() if power},
            self.literal or other.literal,
            self.anything or other.anything,
        )

    def __pow__(self, power: Fraction | int) -> "Form":
        powers = {name: own * power for name, own in self.unknown.items() if power}
        return replace(self, known=self.known**power, unknown=powers)

    def __truediv__(self, other: "Form") -> "Form":
        return self * other**-1

    @property
    def dimension(self) -> Dimension | None:
        return None if self.unknown or self.literal or self.anything else self.known


ANYTHING = Form(anything=True)


@dataclass(frozen=True)
class Rules:
    """`alike` is given any two forms that must agree, and the complaint if they do not."""

    lookup: Callable[[str], Form]
    alike: Callable[[Form, Form, str], None]
    loose: bool  # a literal factor takes whichever dimension is needed
    exponent: Callable[[Node], Fraction | int | None] = lambda node: to_sum(node).number

    def whole(self, node: Node) -> Form:
        form = self.form(node)
        # t, and so sin(t), has the unwritten factor 1.
        return replace(form, literal=True) if self.loose and node.names() == ["t"] else form

    def form(self, node: Node) -> Form:
        if not node.names():
            return Form(literal=True) if to_sum(node) else ANYTHING
        if node.op == "name":
            return self.lookup(node.name)
        match node.op:
            case "neg" | "abs":
                return self.form(node.operands[0])
            case "sign" | "step":
                self.form(node.operands[0])
                return Form()
            case "+" | "min" | "max":
                return self._common(node)
            case "atan2":
                self._common(node)
                return Form()
            case "inverse":
                return self.form(node.operands[0]) ** -1
            case "sqrt":
                return self.form(node.operands[0]) ** Fraction(1, 2)
            case "*":
                result = Form()
                for operand in node.operands:
                    if self.loose or operand.names():
                        result *= self.form(operand)
                return result
            case "^":
                base, raised = map(self.form, node.operands)
                self.alike(raised, Form(), "an exponent must have no dimension, but it is {}")
                if (exponent := self.exponent(node.operands[1])) is None:
                    return base if base.dimension == dim.NUMBER else ANYTHING
                return base**exponent
        complaint = f"the argument of {node.op} must have no dimension, but it is {{}}"
        self.alike(self.whole(node.operands[0]), Form(), complaint)
        return Form()

    def _common(self, node: Node) -> Form:
        forms = [self.form(operand) for operand in node.operands]
        surest = min(forms, key=lambda form: (form.anything, form.literal, len(form.unknown)))
        for form in forms:
            self.alike(surest, form, "the dimensions differ: {} is added to {}")
        return surest


def dimension_of(
    node: Node, lookup: Callable[[str], Dimension | None], loose: bool
) -> Dimension | None:
    """Refuses an expression whose parts do not agree. None fits anywhere."""

    def form(name: str) -> Form:
        found = lookup(name)
        return ANYTHING if found is None else Form(found)

    def check(first: Form, second: Form, complaint: str) -> None:
        if first.dimension and second.dimension and first.dimension != second.dimension:
            hint = "check the parameters' units; the terms of a sum must have one dimension"
            raise Fault(complaint.format(first.dimension, second.dimension), hint)

    return Rules(form, check, loose).whole(node).dimension
