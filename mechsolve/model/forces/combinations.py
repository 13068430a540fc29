"""Springs in series and in parallel, which act as one."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import Any, ClassVar, NamedTuple, cast

from pydantic import PlainValidator, SkipValidation, ValidationInfo, model_validator

from mechsolve.algebra.sums import Sum, hold, product, total
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Element, Reader, Slot, choose, read, worked_out

MOST_MEMBERS = 6


class Arrangement(StrEnum):
    SERIES = auto()
    PARALLEL = auto()


class Combination(NamedTuple):
    """A lone spring has no members."""

    stiffness: Sum  # a letter, which the parameters define
    arrangement: Arrangement | None = None
    members: tuple[Combination, ...] = ()

    @property
    def groups(self) -> list[Combination]:
        """The inner ones first, and then itself."""
        inner = [group for member in self.members for group in member.groups]
        return [*inner, self] if self.members else []

    @property
    def springs(self) -> list[Sum]:
        return [k for member in self.members for k in member.springs] or [self.stiffness]


class Combined(Element):
    """A spring whose `stiffness` may be a combination."""

    slot: ClassVar[Slot]
    combination: SkipValidation[Combination | None] = worked_out(None)

    @model_validator(mode="before")
    @classmethod
    def _combine(cls, keys: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        if not isinstance(raw := keys.get("stiffness"), dict):
            return keys
        found = read_combination(cast(Reader, info.context), raw, cls.slot)
        return keys | {"stiffness": found.stiffness, "combination": found}


def stiffness_of(slot: Slot) -> PlainValidator:
    return read(lambda reader, raw: raw if isinstance(raw, Sum) else reader.value(raw, slot))


def read_combination(reader: Reader, raw: object, slot: Slot, name: str = "k_eq") -> Combination:
    """From { series = [...] } or { parallel = [...] }, whose entries may be such tables too."""
    if not isinstance(raw, dict):
        return Combination(reader.value(raw, slot))
    listed = next(iter(raw.values()), None)
    if len(raw) != 1 or not isinstance(listed, list) or not 2 <= len(listed) <= MOST_MEMBERS:
        message = f"a combination lists from 2 to {MOST_MEMBERS} springs"
        raise Fault(message, 'write { series = ["k_1", "k_2"] }, or { parallel = [...] }')
    arrangement = choose(next(iter(raw)), {own.value: own for own in Arrangement})
    member = Slot(slot.dimension, slot.meaning, "k_1", positive=True)
    inner = "k_p" if arrangement is Arrangement.SERIES else "k_s"
    members = tuple(read_combination(reader, own, member, inner) for own in listed)
    ks = [hold(own.stiffness) for own in members]
    formula = total(ks)
    if arrangement is Arrangement.SERIES:
        whole = product(ks)
        formula = whole / total(whole / k for k in ks)
    stiffness = reader.derived(formula, slot.dimension, "equivalent stiffness", name)
    return Combination(stiffness, arrangement, members)
