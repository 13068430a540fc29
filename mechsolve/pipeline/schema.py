"""The JSON Schema of problem files, from that of each kind."""

from mechsolve.pipeline.kinds import KINDS
from mechsolve.spec.schema import ANY, DRAFT, Schema, common_keys, keyword, table


def problem_schema() -> Schema:
    common, cases = common_keys(KINDS), []
    definitions: Schema = {}
    for index, kind in enumerate(KINDS):
        keys = KINDS[kind].keys()
        definitions |= keys.pop("definitions", {})
        # The first kind is that of a file which names none.
        named = {"properties": {"kind": keyword([kind])}, "required": ["kind"] if index else []}
        cases.append({"if": named, "then": table(keys | dict.fromkeys(common, ANY))})
    head = {"$schema": DRAFT, "title": "mechsolve problem", "type": "object"}
    return head | {"properties": common, "allOf": cases, "definitions": definitions}
