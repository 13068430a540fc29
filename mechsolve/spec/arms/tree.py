"""Reads the links, from whichever keys describe them."""

from typing import Any

from mechsolve.model.faults import Fault
from mechsolve.model.fields import choose
from mechsolve.model.manipulator import BaseBody, Link, Tool
from mechsolve.spec.arms.links import read_links
from mechsolve.spec.arms.urdf import read_robot
from mechsolve.spec.reader import FileReader
from mechsolve.spec.source import Source

TREE_KEYS = ["convention", "links", "urdf", "tip"]


def read_tree(
    reader: FileReader, source: Source, data: dict[str, Any], optional: bool
) -> tuple[tuple[Link, ...], str | None, Tool, BaseBody]:
    """The links, their convention, the unloaded tool at the last link's origin, and the base."""
    if "urdf" in data:
        with reader.at():
            links, tool, base = read_robot(reader, source, data)
            return links, None, tool, base
        return (), None, Tool(), BaseBody()
    if "tip" in data:
        hint = "add `urdf`, or place the tool with a [tool] table"
        reader.faults.append(Fault("`tip` names a link of a URDF file", hint, ("tip",)))
    if "links" not in data:
        if not optional and not reader.faults:
            hint = "describe each link in a [[links]] table, or name a `urdf` file"
            reader.faults.append(Fault("the file describes no arm", hint))
        return (), None, Tool(), BaseBody()
    convention, links = "modified", tuple[Link, ...]()
    with reader.at("convention"):
        if "convention" not in data:
            hint = 'add convention = "modified" or "standard" at the top; a mix-up would be silent'
            raise Fault("the key `convention` is missing", hint)
        convention = choose(data["convention"], {word: word for word in ("modified", "standard")})
    with reader.at("links"):
        links = read_links(reader, data["links"], convention)
    return links, convention, Tool(len(links) - 1), BaseBody()
