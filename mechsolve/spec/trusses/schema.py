"""The JSON Schema of a truss's own keys."""

from mechsolve.spec.schema import TEXT, VALUE, Schema, about, array, named, one_or_more, table


def structure_keys() -> dict[str, Schema]:
    vector = array(VALUE) | {"minItems": 2, "maxItems": 3}
    section = dict.fromkeys(["area", "modulus", "density"], VALUE)
    return {
        "design": about("The parameters to differentiate by.", one_or_more(TEXT)),
        "nodes": about("The position of each.", named(vector)),
        "supports": about('The directions that are held, or "pin".', named(one_or_more(TEXT))),
        "loads": about("The force on each node.", named(vector)),
        "members": named(table({"between": array(VALUE, 2)} | section)),
        "defaults": about("For every member that does not give its own.", table(section)),
        "measures": about("Displacements, stresses and the like.", named({"type": "object"})),
        "sizing": about("What to minimise, and within which bounds.", {"type": "object"}),
        "answers": about("Your own answers, which are checked.", {"type": "object"}),
    }
