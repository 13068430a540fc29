"""The error that any stage raises when the problem, not the program, is at fault."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

KeyPath = tuple[str | int, ...]


class Fault(ValueError):
    """A cause and a hint in the author's terms. `path` names the key, which gives the line."""

    def __init__(self, message: str, hint: str, path: KeyPath = ()) -> None:
        super().__init__(message)
        self.message, self.hint, self.path = message, hint, path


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
