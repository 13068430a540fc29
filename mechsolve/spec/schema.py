"""The pieces of JSON Schema that the kinds of problem share, and the schema of manual.toml."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args, get_origin

from mechsolve.model.constraints.cord import Stop
from mechsolve.model.fields import Choices, Element, Rim
from mechsolve.model.methods import Method
from mechsolve.model.poses import GivenPose
from mechsolve.spec import manual
from mechsolve.spec.kinds import FORMAT
from mechsolve.spec.notes import SIDES
from mechsolve.spec.working import FEWEST_FIGURES, MOST_FIGURES

Schema = dict[str, Any]
DRAFT = "http://json-schema.org/draft-07/schema#"
TEXT: Schema = {"type": "string"}
VALUE: Schema = {"type": ["string", "number"]}
FLAG: Schema = {"type": ["boolean", "string"]}
ANY: Schema = {}


def about(description: str, schema: Schema) -> Schema:
    return {"description": description} | schema


def table(keys: Mapping[str, Schema], required: Iterable[str] = ()) -> Schema:
    schema = {"type": "object", "properties": dict(keys), "additionalProperties": False}
    return schema | ({"required": names} if (names := list(required)) else {})


def named(entry: Schema) -> Schema:
    """A table whose keys are the author's names."""
    return {"type": "object", "additionalProperties": entry}


def array(entry: Schema, length: int | None = None) -> Schema:
    size = {"minItems": length, "maxItems": length} if length else {}
    return {"type": "array", "items": entry} | size


def either(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def one_or_more(entry: Schema) -> Schema:
    return either(array(entry), entry)


def keyword(words: Iterable[str]) -> Schema:
    """The list gives an editor its completions, and the pattern lets any letter case pass."""
    choices = list(words)
    spelt = (
        "".join(f"[{c}{c.upper()}]" if c.isalpha() else "[-_ ]" if c == "-" else c for c in word)
        for word in choices
    )
    return either({"enum": choices}, TEXT | {"pattern": f"^ *({'|'.join(spelt)}) *$"})


def tagged(tag: str, tables: Mapping[str, Mapping[str, Schema]]) -> Schema:
    """A table whose keys depend on the value of one of them."""
    cases = [
        {
            "if": {"properties": {tag: keyword([word])}, "required": [tag]},
            "then": table({tag: ANY, **keys}),
        }
        for word, keys in tables.items()
    ]
    own = {"type": "object", "properties": {tag: keyword(tables)}, "required": [tag]}
    return own | {"allOf": cases}


def element_keys(kind: type[Element]) -> dict[str, Schema]:
    """From the model itself, so that a new joint or force needs no line here."""
    return {
        field.alias or name: _of_type(field.annotation, field.metadata)
        for name, field in kind.model_fields.items()
        if not field.exclude
    }


def _of_type(annotation: Any, metadata: Iterable[Any] = ()) -> Schema:
    for mark in metadata:
        if isinstance(mark, Choices):
            return either(keyword(mark.words), VALUE) if mark.or_value else keyword(mark.words)
    if annotation == GivenPose:
        return either(TEXT, named(VALUE))
    origin, arguments = get_origin(annotation), get_args(annotation)
    if hasattr(annotation, "__metadata__"):
        return _of_type(annotation.__origin__, annotation.__metadata__)
    if origin in (tuple, list):
        fixed = origin is tuple and Ellipsis not in arguments
        return array(_of_type(arguments[0]), len(arguments) if fixed else None)
    if origin is dict:
        return named(_of_type(arguments[1]))
    if arguments:
        options = [_of_type(option) for option in arguments if option is not type(None)]
        return either(*options) if options[1:] else options[0]
    if annotation is Stop:
        return either(TEXT, table(element_keys(Stop) | element_keys(Rim)))
    if isinstance(annotation, type) and issubclass(annotation, Element):
        return table(element_keys(annotation))
    return FLAG if annotation is bool else VALUE


def common_keys(kinds: Iterable[str]) -> dict[str, Schema]:
    span = table({"from": VALUE, "to": VALUE, "step": VALUE}, ["from", "to"])
    conditions = about('Such as "M > 2*m".', one_or_more(TEXT))
    variants = named(either(array(VALUE), span)) | {"properties": {"conditions": conditions}}
    return {
        "format": {"type": "integer", "minimum": 1, "maximum": FORMAT},
        "kind": keyword(kinds),
        "title": about("Plain text, with mathematics between $...$.", TEXT),
        "statement": about("Plain text, with mathematics between $...$.", TEXT),
        "symbols": about("Names that have no value.", one_or_more(TEXT)),
        "parameters": about('Numbers, quantities such as "2 kg", or expressions.', named(VALUE)),
        "notes": about("Your own words, by section.", table(dict.fromkeys(SIDES, named(TEXT)))),
        "variants": about("For each parameter, a range or a list of choices.", variants),
    }


def working_keys() -> dict[str, Schema]:
    figures = {"type": "integer", "minimum": FEWEST_FIGURES, "maximum": MOST_FIGURES}
    return {
        "method": about("By which the questions are worked.", either(keyword(Method), TEXT)),
        "figures": about("The significant figures of the answers.", figures),
    }


def manual_schema() -> Schema:
    problems = about("Names of problems, files or folders, in order.", one_or_more(TEXT))
    keys = dict.fromkeys(manual.WORDS, TEXT) | {k: keyword(v) for k, v in manual.CHOICES.items()}
    chapter = {"title": TEXT, "problems": problems, "method": working_keys()["method"]}
    keys |= working_keys() | {
        "format": common_keys([])["format"],
        "editions": one_or_more(keyword(manual.EDITIONS)),
        "time_limit": about("Seconds for one problem.", {"type": "number", "exclusiveMinimum": 0}),
        "problems": problems,
        "chapters": array(table(chapter, ["title", "problems"])),
    }
    return {"$schema": DRAFT, "title": "mechsolve manual"} | table(keys)
