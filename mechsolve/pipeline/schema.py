"""The JSON Schema of problem files, from that of each kind."""

from mechsolve.pipeline.check import KINDS, kind_module
from mechsolve.spec.schema import ANY, DRAFT, Schema, common_keys, keyword, table


def problem_schema() -> Schema:
    """Each kind's module has `schema()`: its own top-level keys, and any `definitions`."""
    common, cases = common_keys(KINDS), []
    definitions: Schema = {}
    for index, kind in enumerate(KINDS):
        keys = kind_module(kind).schema()
        definitions |= keys.pop("definitions", {})
        # The first kind is that of a file which names none.
        named = {"properties": {"kind": keyword([kind])}, "required": ["kind"] * bool(index)}
        cases.append({"if": named, "then": table(keys | dict.fromkeys(common, ANY))})
    head = {"$schema": DRAFT, "title": "mechsolve problem", "type": "object"}
    return head | {"properties": common, "allOf": cases, "definitions": definitions}
