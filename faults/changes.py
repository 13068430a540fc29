"""Compares what two builds print. What is in doubt counts as changed."""

from collections import defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np


class Formula(NamedTuple):
    """One member of a printed step."""

    layout: str
    tex: str
    values: list[list[float]]  # what it reads as, at each of one or two states
    letters: frozenset[str]


class Claim(NamedTuple):
    """A printed step."""

    members: tuple[Formula, ...]
    relations: tuple[str, ...]

    @property
    def text(self) -> tuple[str, ...]:
        return (*(own.tex for own in self.members), *self.relations)


def formulae_of(claims: list[Claim]) -> list[Formula]:
    return [member for claim in claims for member in claim.members]


def changes(clean: list[Claim], faulty: list[Claim]) -> list[str]:
    """The TeX of each faulty formula that says something else."""
    sound = formulae_of(clean)
    letters = frozenset().union(*(own.letters for own in sound))
    if len(clean) == len(faulty):
        faulty = [
            old if _is_multiple(old, new, letters) else new
            for old, new in zip(clean, faulty, strict=True)
        ]
    movable = _self_contained(clean)
    printed = formulae_of(faulty)
    is_moved = [claim.text in movable for claim in faulty for _ in claim.members]
    layouts = [[own.layout for own in page] for page in (sound, printed)]
    matcher = SequenceMatcher(None, layouts[0], layouts[1], autojunk=False)
    # Two formulae may have one plain text, as x and x(0) do.
    known, changed = {(own.layout, own.tex) for own in sound}, []
    anywhere = np.array([value for own in sound for value in own.values[0]])
    for kind, start, stop, first, last in matcher.get_opcodes():
        for index, own in enumerate(printed[first:last], first):
            retyped = own.layout in layouts[0] and (own.layout, own.tex) not in known
            if kind == "equal" or is_moved[index]:
                keeps = True
            elif stop - start == last - first:
                keeps = _alike(sound[start + index - first].values[0], own.values[0])
            else:
                keeps = all(np.isclose(anywhere, x, 1e-7, 1e-13).any() for x in own.values[0])
            if retyped or own.letters - letters or not keeps:
                changed.append(own.tex)
    return changed


def _alike(first: list[float], second: list[float]) -> bool:
    return len(first) == len(second) and np.allclose(first, second, 1e-7, 1e-13)


def _self_contained(claims: list[Claim]) -> set[tuple[str, ...]]:
    """Those that mean the same anywhere on the page: nothing else is said of their left side."""
    by_left = defaultdict(set)
    for claim in claims:
        if claim.relations:
            by_left[claim.members[0].tex].add(claim.text)
    return {text for texts in by_left.values() if len(texts) == 1 for text in texts}


def _is_multiple(old: Claim, new: Claim, letters: frozenset[str]) -> bool:
    """Whether an equation that is no identity has only been multiplied by a positive number."""
    if not old.relations == new.relations == ("=",) or old.text == new.text:
        return False
    sides = [own.values for own in (*old.members, *new.members)]
    if any(len(own) != 2 or len(own[0]) != 1 for own in sides):
        return False
    left, right, new_left, new_right = (np.ravel(own) for own in sides)
    gaps = left - right
    if np.isclose(left, right, 1e-3).any() or np.isclose(gaps[0], gaps[1], 1e-3):
        return False
    factor = (new_left[0] - new_right[0]) / gaps[0]
    return bool(
        np.isreal(factor)
        and factor.real > 0
        and not np.isclose(factor, 1)  # then only its TeX may have changed
        and _alike([*new_left, *new_right], [*factor * left, *factor * right])
        and all(own.letters <= letters for own in new.members)
    )
