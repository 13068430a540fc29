"""The JSON Schema of a manipulator's own keys."""

from collections.abc import Sequence

from mechsolve.spec.arms.links import LINK_KEYS
from mechsolve.spec.arms.manipulator import Readable
from mechsolve.spec.schema import (
    ANY,
    TEXT,
    VALUE,
    Schema,
    about,
    array,
    either,
    keyword,
    named,
    one_or_more,
    table,
)


def manipulator_keys(topics: Sequence[Readable], words: Sequence[str]) -> dict[str, Schema]:
    vector = array(VALUE, 3)
    link = dict.fromkeys(LINK_KEYS, ANY) | {
        "joint": keyword(["revolute", "prismatic"]),
        "coordinate": TEXT,
        "com": vector,
        "limits": array(VALUE, 2),
    }
    tool = dict.fromkeys(["position", "force", "moment"], vector)
    tool |= {"frame": keyword(["base", "tool"]), "link": VALUE}
    return {key: ANY for topic in topics for key in topic.tables} | {
        "convention": about("Of the Denavit-Hartenberg rows.", keyword(["modified", "standard"])),
        "links": about("One row each.", array(table(link, ["joint", "coordinate"]))),
        "urdf": about("A file, in place of `convention` and [[links]].", TEXT),
        "tip": about("The link of the URDF file that carries the tool.", TEXT),
        "gravity": about("The acceleration of free fall, in the base frame.", vector),
        "find": about("Sections.", one_or_more(either(keyword(words), TEXT))),
        "inputs": about("Functions of t and the parameters.", named(VALUE)),
        "tool": table(tool),
        "state": about("The instant for the worked numbers.", named(VALUE)),
        "answers": about("Your own answers, which are checked.", {"type": "object"}),
    }
