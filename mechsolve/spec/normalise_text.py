"""Mends what word processors, web pages and keyboards do to a file. Lines keep their places."""

import re
import unicodedata

from mechsolve.model.prose import typesets
from mechsolve.spec.positions import TOKEN

_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff]")
_STRANGE = re.compile("[\u0180-\U0010ffff]")
_WIDE_SPACE = re.compile(r"[^\S\t\n]")
_NEEDS_QUOTES = re.compile(r"[^\W\d]\w*['′″]*")
_ENDS_KEY = re.compile(r"[^\S\n]*[=.\]]")
_MATHEMATICS = re.compile(r"(?<!\\)\$\$?(?:\\.|[^\\$])+\$\$?", re.DOTALL)


def mended(text: str) -> str:
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", re.sub(r"\r\n?", "\n", text)))
    text = _STRANGE.sub(_ordinary, text)
    parts, end = [], 0
    for token in TOKEN.finditer(text):
        word = _MATHEMATICS.sub(_spaced, token[0]) if token["string"] else _as_key(token)
        parts += [_WIDE_SPACE.sub(" ", text[end : token.start()]), word]
        end = token.end()
    return "".join(parts)


def _ordinary(match: re.Match[str]) -> str:
    """A full-width or italic letter, a ligature, or a sign such as ℃, in its usual form."""
    plain = unicodedata.normalize("NFKC", match[0])
    safe = all(typesets(letter) and letter not in "\"'\\$" for letter in plain)
    return plain if safe and not typesets(match[0]) else match[0]


def _spaced(mathematics: re.Match[str]) -> str:
    r"""A real line break or tab gets a space after it, which tells it from a spoilt \nu or \tau."""
    return re.sub(r"[\t\n](?=[a-z])", r"\g<0> ", mathematics[0])


def _as_key(token: re.Match[str]) -> str:
    """TOML wants quotes around θ and theta', but nobody types them."""
    word = token[0]
    bare = token.lastgroup == "word" and (not word.isascii() or word.endswith("'"))
    is_key = bare and _NEEDS_QUOTES.fullmatch(word) and _ENDS_KEY.match(token.string, token.end())
    return f'"{word}"' if is_key else word
