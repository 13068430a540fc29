"""Reads a file once to collect the uses of its names, and again with what those imply."""

from collections.abc import Callable
from typing import TypeVar

from mechsolve.model.faults import Fault
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.meaning import bare_numbers, cycles
from mechsolve.spec.meaning.dimensions import Inference
from mechsolve.spec.meaning.labels import telling_units
from mechsolve.spec.meaning.terms import Terms
from mechsolve.spec.reader import FileReader
from mechsolve.spec.scope import Readings
from mechsolve.spec.source import Source

T = TypeVar("T")
MOST_ATTEMPTS = 3


def read_as_meant(source: Source, read: Callable[[FileReader], T]) -> T:
    """`read` goes through the whole file, and raises BadInput if it is at fault."""
    readings, attempts = Readings(), 1
    while True:
        reader = FileReader(readings)
        try:
            result = read(reader)
            break
        except BadInput:
            # A value may be out of range only because its unit has not been read rightly yet.
            found, _ = interpret(reader)
            if found == readings or attempts == MOST_ATTEMPTS:
                raise
            readings, attempts = found, attempts + 1
    found, faults = interpret(reader)
    source.refuse(faults)
    return result if found == readings else read(FileReader(found))


def interpret(reader: FileReader) -> tuple[Readings, list[Fault]]:
    """The readings, and the values that are open to more than one."""
    inference = Inference(reader.scope)
    terms = Terms(reader.scope, inference.dimensions)
    one_cycle, doubts = cycles.decide(terms)
    faults = bare_numbers.refusals(reader, inference, terms) or inference.doubts() + doubts
    return Readings(inference.dimensions, one_cycle, telling_units(terms, one_cycle)), faults
