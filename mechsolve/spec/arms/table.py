"""Reads the keys of one table, noting each fault against its own key."""

from collections.abc import Callable
from typing import Any, TypeVar

from mechsolve.algebra.spatial import NULL, Vector
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot, choose
from mechsolve.spec.arms.values import constant, vector
from mechsolve.spec.reader import FileReader
from mechsolve.spec.scope import AlreadyReported

T = TypeVar("T")


class Table:
    def __init__(self, reader: FileReader, raw: object, path: KeyPath, keys: list[str]) -> None:
        self.reader, self.path = reader, path
        before = len(reader.faults)
        self.given: dict[str, Any] = reader.table(raw, path, keys)
        self._mistyped = len(reader.faults) > before

    def __contains__(self, key: str) -> bool:
        return key in self.given

    def get(self, key: str, read: Callable[[Any], T], default: T) -> T:
        """The default stands in for a key that is absent, or wrong."""
        with self.reader.at(*self.path, key):
            try:
                return read(self.given[key]) if key in self.given else default
            except AlreadyReported:
                raise
            except Fault as fault:
                raise Fault(f"{key}: {fault.message}", fault.hint, fault.path) from None
        return default

    def require(self, key: str, hint: str) -> None:
        if key not in self.given and not self._mistyped:
            self.reader.faults.append(Fault(f"the key `{key}` is missing", hint, self.path))

    def value(self, key: str, slot: Slot, default: Sum = ZERO) -> Sum:
        return self.get(key, lambda raw: constant(self.reader, raw, slot), default)

    def vector(self, key: str, dimension: Dimension, meaning: str, stem: str) -> Vector:
        return self.get(key, lambda raw: vector(self.reader, raw, dimension, meaning, stem), NULL)

    def word(self, key: str, *choices: str) -> str:
        """The first choice is the default."""
        return self.get(key, lambda raw: choose(raw, {c: c for c in choices}), choices[0])
