"""The JSON Schema of a mechanism's own keys."""

from mechsolve.model.asked import QUANTITIES
from mechsolve.model.composite import PARTS
from mechsolve.model.constraints import CONSTRAINTS, BodyContact
from mechsolve.model.events import ACTIONS, Arrival
from mechsolve.model.forces import FORCES, TurningPlane
from mechsolve.model.forces.combinations import Arrangement
from mechsolve.model.joints import JOINTS, TrackRolling
from mechsolve.model.mechanism import FigureKind
from mechsolve.model.questions import LOOP_SECTIONS, SECTIONS, Extreme
from mechsolve.model.shapes import SHAPES, Particle
from mechsolve.model.unknowns import Giving
from mechsolve.spec.schema import (
    ANY,
    FLAG,
    TEXT,
    VALUE,
    Schema,
    about,
    array,
    either,
    element_keys,
    keyword,
    named,
    one_or_more,
    table,
    tagged,
    working_keys,
)


def mechanism_keys() -> dict[str, Schema]:
    joints = {word: element_keys(kind) for word, kind in JOINTS.items()}
    joints["rolling"] |= element_keys(TrackRolling) | {"on": TEXT}
    joints["skidding"] |= {"on": TEXT}
    more = {"joint": {"$ref": "#/definitions/joint"}, "weight": VALUE}
    more |= element_keys(Arrival)
    weighing = dict.fromkeys(("mass", "weight", "density"), VALUE)
    parts = {word: element_keys(kind) | weighing for word, kind in PARTS.items()}
    whole = element_keys(Particle) | more | weighing | {"thickness": VALUE}
    shapes = {word: own | whole for word, own in parts.items()}
    shapes |= {w: shapes.get(w, {}) | element_keys(kind) | more for w, kind in SHAPES.items()}
    composite = table(whole | {"parts": array(tagged("shape", parts))}, ["parts"])
    bodies = {"if": {"required": ["parts"]}, "then": composite, "else": tagged("shape", shapes)}
    forces = {word: element_keys(kind) for word, kind in FORCES.items()}
    for word in ("spring", "torsion-spring"):
        forces[word]["stiffness"] = either(VALUE, table(dict.fromkeys(Arrangement, array({}))))
    marks = {key: element_keys(Particle)[key] for key in ("points", "label", "labels")}
    support = {key: joints["slider"][key] for key in ("to", "axis", "coordinate")}
    values = named(VALUE)
    law = either(VALUE, table({"value": VALUE, "unit": TEXT}, ["value", "unit"]))
    for word in ("force", "torque"):
        forces[word]["value"] = law
    along = table(
        {"speed": law, "tangential_acceleration": law}
        | dict.fromkeys(("direction", "elevation", "from_z"), VALUE)
    )
    launch = table({"speed": VALUE, "direction": VALUE}, ["speed"])
    options = {key: own for kind in QUANTITIES.values() for key, own in element_keys(kind).items()}
    common = {"with": values, "name": TEXT, "unit": TEXT, "when": {"type": "object"}}
    common |= {"extreme": keyword(Extreme), "lift_off": TEXT, "slack": TEXT}
    common |= {"component": VALUE, "since": ANY, "mean": FLAG, "time": ANY}
    common |= {"about": one_or_more(VALUE)}
    common |= dict.fromkeys(("before", "after", "during", "impulse"), TEXT)
    common |= {"at": either(TEXT, values)}
    question = table(dict.fromkeys(QUANTITIES, either(FLAG, one_or_more(VALUE))) | options | common)
    impending = {"impending": one_or_more(keyword(Giving)), "of": one_or_more(TEXT)}
    demands = impending | {"direction": VALUE, "equals": ANY, "steady": FLAG, "equilibrium": FLAG}
    condition = table(question["properties"] | demands)
    sections = either(keyword([*SECTIONS, *LOOP_SECTIONS]), TEXT)
    find = one_or_more(either(sections, question))
    part = {"text": TEXT, "points": {"type": "number"}, "method": working_keys()["method"]}
    event = {key: own for kind in ACTIONS.values() for key, own in element_keys(kind).items()}
    event |= dict.fromkeys(("release", "start", "stop"), one_or_more(TEXT))
    event |= {"name": TEXT, "when": {"type": "object"}, "delay": VALUE, "motion": named(ANY)}
    event |= {"joints": named(more["joint"]), "change": named({"type": "object"})}
    return {
        **working_keys(),
        "events": about("Impacts, releases and the like, in order.", array(table(event, ["name"]))),
        "parts": about("(a), (b), (c).", array(table(part | {"find": find}))),
        "definitions": {"joint": tagged("type", joints)},
        "gravity": about("It pulls down. Without this key there is none.", VALUE),
        "independent": about("With constraints, the coordinates to keep.", one_or_more(TEXT)),
        "find": about("Sections and questions, in order.", find),
        "inputs": about("Functions of t and the parameters.", values),
        "unknowns": about("Parameters to be found, each with a guess or a unit.", values),
        "conditions": about("What fixes the unknowns.", array(condition)),
        "ground": table({key: marks[key] for key in ("points", "labels")}),
        "bodies": about("Each with a shape, a mass and one joint.", named(bodies)),
        "supports": named(table(support | marks | {"motion": VALUE}, ["motion"])),
        "forces": array(tagged("type", forces)),
        "constraints": array(tagged("type", {w: element_keys(k) for w, k in CONSTRAINTS.items()})),
        "turning": about(
            "The plane turns about a vertical axis.", table(element_keys(TurningPlane))
        ),
        "contacts": array(table(element_keys(BodyContact))),
        "motion": about(
            "Coordinates, rates or accelerations that are given.", named(either(law, along))
        ),
        "initial": about(
            "Coordinates and rates at t = 0; 0 when absent.", named(either(VALUE, launch))
        ),
        "instant": about(
            "Coordinates, rates and accelerations that are simply given.",
            named(either(VALUE, table({"near": VALUE}))),
        ),
        "simulation": {"type": "object", "properties": {"duration": VALUE, "tolerance": VALUE}},
        "linearize": table({"about": values, "hold": values}),
        "answers": about("Your own answers, which are checked.", {"type": "object"}),
        "figure": table(
            {"pose": values, "labels": named(TEXT), "show": one_or_more(keyword(FigureKind))}
        ),
    }
