"""The JSON Schema of problem files, from that of each kind."""

from importlib.util import find_spec

from mechsolve.pipeline.check import KINDS, kind_module
from mechsolve.spec.schema import ANY, DRAFT, Schema, common_keys, keyword, table


def problem_schema() -> Schema:
    """A kind's module may have `schema()`: its own top-level keys, and any `definitions`."""
    common, cases = common_keys(KINDS), []
    definitions: Schema = {}
    for index, (kind, name) in enumerate(KINDS.items()):
        if find_spec(f"mechsolve.pipeline.{name}") and hasattr(kind_module(kind), "schema"):
            keys = kind_module(kind).schema()
            definitions |= keys.pop("definitions", {})
            # The first kind is that of a file which names none.
            named = {"properties": {"kind": keyword([kind])}, "required": ["kind"] * bool(index)}
            cases.append({"if": named, "then": table(keys | dict.fromkeys(common, ANY))})
    head = {"$schema": DRAFT, "title": "mechsolve problem", "type": "object"}
    return head | {"properties": common, "allOf": cases, "definitions": definitions}
