"""Words on a page: the author's own, and ours, whose wording is in the templates."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prose:
    """The author's text, which may hold mathematics between dollar signs."""

    text: str
    quotes: tuple[tuple[str, Any], ...] = ()  # each "{m}" in it, with the step that it stands for

    def __bool__(self) -> bool:
        return bool(self.text)


@dataclass(frozen=True, init=False)
class Phrase:
    """`Phrase("energies.weight_of", body=...)` is that macro of `words/en/energies.j2`."""

    key: str
    arguments: tuple[tuple[str, Any], ...]

    def __init__(self, key: str, /, **arguments: Any) -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "arguments", tuple(arguments.items()))


@dataclass(frozen=True)
class Reference:
    """To a numbered equation."""

    label: str
