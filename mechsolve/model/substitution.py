"""Puts formulae in place of parameters, throughout a mechanism or a question."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model.fields import Element

T = TypeVar("T")


def substituted(part: T, formulae: Mapping[Symbol, Sum]) -> T:
    """What holds none of them is returned itself."""
    whole: Any = part
    if isinstance(whole, Sum):
        return whole.subs(formulae) if whole.has(formulae) else whole  # type: ignore[return-value]
    entries: dict[Any, Any] = {}
    if isinstance(whole, Mapping):
        entries = dict(whole)
    elif isinstance(whole, tuple | list):
        entries = dict(enumerate(whole))
    elif isinstance(whole, Element):
        entries = vars(whole)
    elif is_dataclass(whole):
        entries = {own.name: getattr(whole, own.name) for own in fields(whole)}
    found = {key: substituted(own, formulae) for key, own in entries.items()}
    changed = {key: own for key, own in found.items() if own is not entries[key]}
    return _rebuilt(whole, found, changed) if changed else part


def _rebuilt(whole: Any, entries: dict[Any, Any], changed: dict[Any, Any]) -> Any:
    if isinstance(whole, Mapping):
        return entries
    if isinstance(whole, tuple | list):
        return getattr(whole, "_make", type(whole))(entries.values())
    if isinstance(whole, Element):
        return whole.model_copy(update=changed)
    return replace(whole, **changed)
