"""Fills in what a textbook's statement leaves out, where no answer can depend on it."""

import re
from collections.abc import Iterator
from typing import Any

from mechsolve.model.fields import GROUND
from mechsolve.spec.parts import find_entries

Table = dict[str, Any]
_ANOTHER_STATE = {"when", "extreme", "time", "lift_off", "slack", "with"}


def with_unsaid(data: Table) -> Table:
    if not isinstance(bodies := data.get("bodies"), dict):
        return data
    tables = {name: dict(raw) for name, raw in bodies.items() if isinstance(raw, dict)}
    for name, body in tables.items():
        is_weighed = body.keys() & {"mass", "weight", "parts", "density"}
        if not is_weighed and (_is_only_a_carrier(data, name, tables) or _only_spins(data, body)):
            body["mass"] = 0
    data = data | {"bodies": bodies | tables}
    if _is_about_to_slip(data):
        for body in tables.values():
            if "joint" in body:
                body["joint"] = _with_friction(body["joint"])
        for key in ("contacts", "constraints", "forces"):
            if isinstance(data.get(key), list):
                data[key] = [_with_friction(raw) for raw in data[key]]
    return data


def _table(raw: object) -> Table:
    return raw if isinstance(raw, dict) else {}


def _conditions(data: Table) -> list[Table]:
    return list(map(_table, raw)) if isinstance(raw := data.get("conditions"), list) else []


def _words(raw: object) -> Iterator[str]:
    """Of its keys and its values, at any depth."""
    return iter(re.findall(r"\w+", str(raw).lower()))


def _asked(data: Table) -> Iterator[str]:
    entries = [entry for _, entry in find_entries(data)]
    return _words([entries, _conditions(data), list(_table(data.get("answers")))])


def _asks_only_questions(data: Table) -> bool:
    """So that no section, simulation or event brings out what was left unsaid."""
    entries = [entry for _, entry in find_entries(data)]
    unknowns = _table(data.get("unknowns"))
    is_question = (isinstance(own, dict) or str(own) in unknowns for own in entries)
    return bool(entries) and all(is_question) and not data.keys() & {"simulation", "events"}


def _is_only_a_carrier(data: Table, name: str, bodies: dict[str, Table]) -> bool:
    """A truck or a lift whose motion is given, where the questions are about its load."""
    joint = _table(bodies[name].get("joint"))
    q, given = joint.get("coordinate"), _table(data.get("motion")) | _table(data.get("instant"))
    is_moved = f"{q}_ddot" in given or bool(
        {str(q), f"{q}_dot"} & _table(data.get("motion")).keys()
    )
    is_loaded = any(
        str(_table(own.get("joint")).get("to")).partition(".")[0] == name
        and own.keys() & {"mass", "weight", "parts"}
        for own in bodies.values()
    )
    # Its drive, its joint's force and any total over the bodies would hold its mass.
    weighty = {*_words(name), "drive", "drives", "reactions", "all", "gravity", "weight"}
    is_unasked = weighty.isdisjoint(_asked(data))
    is_grounded = str(joint.get("to")).partition(".")[0] == GROUND
    return is_moved and is_loaded and is_grounded and is_unasked and _asks_only_questions(data)


def _only_spins(data: Table, body: Table) -> bool:
    """A flywheel of given inertia on a fixed axle, where nothing asks what that axle carries."""
    joint = _table(body.get("joint"))
    is_centred = body.get("shape") in ("disk", "hoop") and not (
        body.keys() & {"com", "about"} or "at" in joint
    )
    on_axle = joint.get("type") == "pin" and str(joint.get("to")).partition(".")[0] == GROUND
    weighty = {"reaction", "reactions", "force", "impulse", "moment", "angular_impulse", "mass"}
    weighty |= {"centre_of_mass", "inertia", "radius_of_gyration", "normal"}
    weighty |= {"potential_energy", "mechanical_energy"}
    has_journal = "pin-friction" in str(data.get("forces")).replace("_", "-")
    is_unasked = weighty.isdisjoint(_asked(data)) and _asks_only_questions(data)
    return "inertia" in body and is_centred and on_axle and is_unasked and not has_journal


def _is_about_to_slip(data: Table) -> bool:
    """Whether every question is about the state in which the first contact is about to slip."""
    conditions = _conditions(data)
    questions = [_table(entry) for _, entry in find_entries(data)]
    return (
        _asks_only_questions(data)
        and all("slip" in _words(own.get("impending")) and "of" not in own for own in conditions)
        and any("with" not in own for own in conditions)
        and not any(own.keys() & _ANOTHER_STATE for own in questions)
    )


def _with_friction(raw: object) -> object:
    if not isinstance(raw, dict) or "friction" in raw:
        return raw
    return {"friction" if key == "static_friction" else key: own for key, own in raw.items()}
