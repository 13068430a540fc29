"""The error that any stage raises when the problem, not the program, is at fault."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

KeyPath = tuple[str | int, ...]
# How `math` (in two wordings), NumPy and SciPy say that a number is outside a function's domain.
_NO_VALUE = re.compile(r"math domain|^expected an? |\b(nan|inf|infinity|finite)s?\b", re.IGNORECASE)


class Fault(ValueError):
    """A cause and a hint in the author's terms. `path` names the key, which gives the line."""

    def __init__(self, message: str, hint: str, path: KeyPath = ()) -> None:
        super().__init__(message)
        self.message, self.hint, self.path = message, hint, path


def raise_if_internal(error: Exception) -> None:
    """A plain ValueError is mechsolve's own, unless it is about a number with no value."""
    if type(error) is ValueError and not _NO_VALUE.search(str(error)):
        raise error


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    choices = list(known)
    close = [choice for choice in choices if choice.lower() == word.lower()]
    close = close or get_close_matches(word, choices, n=1)
    if close:
        return f'did you mean "{close[0]}"?'
    return otherwise or "the choices are " + ", ".join(choices)


@contextmanager
def located(path: KeyPath) -> Iterator[None]:
    """A fault that names no key is put down to this one."""
    try:
        yield
    except Fault as fault:
        raise Fault(fault.message, fault.hint, fault.path or path) from None
