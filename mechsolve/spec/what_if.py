"""Reads `with`: a question about the same system, with some of its parameters replaced."""

from dataclasses import replace

from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model.fields import Slot
from mechsolve.model.questions import Question, Replaced
from mechsolve.model.substitution import substituted
from mechsolve.spec.reader import FileReader
from mechsolve.spec.units import read_quantity


def with_replacements(reader: FileReader, question: Question, raw: object) -> Question:
    path, known = (*question.path, "with"), reader.scope.parameters()
    names = [name for name, own in known.items() if not own.made_up]
    formulae = {}
    for key, value in reader.table(raw, path).items():
        with reader.at(*path, key):
            name = reader.variable(key, names, "a parameter")
            formulae[name] = _stand_in(reader, name.name, value)
    typed = tuple(formulae)
    while following := {
        name: own.definition.subs(formulae)
        for name, own in known.items()
        if name not in formulae and own.definition is not None and own.definition.has(formulae)
        if not any(_waits(known, source, formulae) for source in own.definition.symbols)
    }:
        formulae |= following
    return replace(
        substituted(question, formulae), replaced=Replaced(tuple(formulae.items()), typed)
    )


def _waits(known: dict, name: object, formulae: dict) -> bool:
    """Whether it is derived from one that is replaced, and has no new formula yet."""
    definition = known[name].definition
    if name in formulae or definition is None:
        return False
    return any(own in formulae or _waits(known, own, formulae) for own in definition.symbols)


def _stand_in(reader: FileReader, name: str, raw: object) -> Sum:
    """A number gets a letter like the parameter's own, and the same one each time."""
    scope, key = reader.scope, (symbol(name), str(raw))
    _, meaning = scope.entries[name].meaning or ("", "")
    slot = Slot(scope.inferred_dimension(name), meaning, name)
    if read_quantity(raw) is None:
        return reader.setting(raw, slot).value
    if key not in reader.stand_ins:
        reader.subscript = ""
        reader.stand_ins[key] = reader.value(raw, slot)
    return reader.stand_ins[key]
