"""Refuses a misspelt or misplaced name that would change the robot.

Any attribute or element may stand in a URDF file, and other programs add their own. So one is a
slip only if it is nearly one of ours, and says something else than the default.
"""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

from mechsolve.model.faults import suggestion
from mechsolve.spec.urdf.tags import NUMBER, Tag

# Attributes that have a default, so that a slip would otherwise be silent.
_DEFAULTS = {
    "origin": {"xyz": [0, 0, 0], "rpy": [0, 0, 0], "quat_xyzw": [0, 0, 0, 1]},
    "axis": {"xyz": [1, 0, 0]},
    "limit": {"lower": [0], "upper": [0]},
    "dynamics": {"damping": [0], "friction": [0]},
    "mimic": {"multiplier": [1], "offset": [0]},
    "inertia": {"ixy": [0], "ixz": [0], "iyz": [0]},
}
_OTHERS = {"limit": ("effort", "velocity"), "inertia": ("ixx", "iyy", "izz"), "axis": ("rpy",)}
_SYNONYMS = {
    "min": "lower",
    "max": "upper",
    "viscous": "damping",
    "coulomb": "friction",
    "ratio": "multiplier",
    "factor": "multiplier",
    "scale": "multiplier",
}
_JOINT_PARTS = {
    "fixed": ("origin",),
    "floating": ("origin", "dynamics"),
    "planar": ("origin", "dynamics", "axis"),
    "continuous": ("origin", "dynamics", "axis", "mimic"),
}
_ALL_JOINT_PARTS = ("origin", "dynamics", "axis", "mimic", "limit")


def refuse_slips(robot: Tag) -> None:
    for tag in robot.children:
        if tag.name == "link":
            _check_link(tag)
        elif tag.name == "joint":
            _check_parts(tag, _JOINT_PARTS.get(tag.attributes.get("type", ""), _ALL_JOINT_PARTS))
        elif tag.name == "loop_joint":
            raise tag.error(f"{tag} closes a loop", "a URDF robot is a tree; remove it")
        elif "name" in tag.attributes:
            meant = "joint" if tag.all("parent") else "link"
            if _meant(tag.name, [meant]):
                raise tag.error(f"<{tag.name}> is no part of a robot", f'did you mean "{meant}"?')


def _check_link(link: Tag) -> None:
    for inertial in link.all("inertial"):
        _check_parts(inertial, ("origin", "mass", "inertia"))
    if link.all("inertial"):
        return
    for tag in link.children:
        if _meant(tag.name, ("inertial",)) and not _is_zero(tag):
            raise tag.error(f"<{tag.name}> is no part of {link}", 'did you mean "inertial"?')
    for tag in _within(link):
        if tag.name == "mass" and not _is_zero(tag):
            hint = "put it in an <inertial> that stands directly in the <link>"
            raise tag.error(f"this <mass> is not read as that of {link}", hint)


def _check_parts(owner: Tag, known: Collection[str]) -> None:
    for tag in owner.children:
        if tag.name in known:
            _check_attributes(tag)
        elif tag.name not in _ALL_JOINT_PARTS:
            meant = _meant(tag.name, known)
            if meant == "mimic" or (meant and not _is_zero(tag)):
                raise tag.error(f"<{tag.name}> is no part of {owner}", f'did you mean "{meant}"?')


def _check_attributes(tag: Tag) -> None:
    defaults = _DEFAULTS.get(tag.name, {})
    absent = [name for name in defaults if name not in tag.attributes]
    if {"rpy", "quat_xyzw"} & tag.attributes.keys():
        absent = [name for name in absent if name not in ("rpy", "quat_xyzw")]
    for name, text in tag.attributes.items():
        if name in (*defaults, *_OTHERS.get(tag.name, ())) or ":" in name or not absent:
            continue
        meant, values = _meant_attribute(name, absent), _numbers(text)
        # Under any name, numbers in these can only be meant to place something.
        places = tag.name in ("origin", "axis") and any(values or ())
        if values != defaults[meant] if meant else places:
            hint = f'did you mean "{meant}"?' if meant else suggestion(name, absent)
            raise tag.error(f"{tag} has no attribute `{name}`", hint)


def _meant_attribute(name: str, absent: Collection[str]) -> str | None:
    word = name.casefold()
    alike = (
        own
        for own in absent
        if _SYNONYMS.get(word) == own or word.startswith(own) or (word[2:] and own.startswith(word))
    )
    return _meant(name, absent) or next(alike, None)


def _meant(name: str, known: Collection[str]) -> str | None:
    """The name that differs by case, by the order of its letters, or in a quarter of them."""
    word = name.casefold()

    def likeness(own: str) -> float:
        return 1 if sorted(own) == sorted(word) else SequenceMatcher(None, word, own).ratio()

    best = max(known, key=likeness)
    return best if ":" not in name and likeness(best) >= 0.75 else None


def _numbers(text: str) -> list[float] | None:
    words = text.replace(",", " ").split()
    return list(map(float, words)) if all(map(NUMBER.fullmatch, words)) else None


def _is_zero(tag: Tag) -> bool:
    texts = (text for own in (tag, *_within(tag)) for text in own.attributes.values())
    return not any(any(_numbers(text) or ()) for text in texts)


def _within(tag: Tag) -> Iterator[Tag]:
    waiting = list(tag.children)
    for own in waiting:
        waiting += own.children
        yield own
