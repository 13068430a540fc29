"""Time derivatives as primes, for a course that does not write dots."""

import re

from mechsolve.document.metrics import PRIMES

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ITEM = rf"(?:{_GROUP}|\\(?:math[a-z]+|boldsymbol|vec) ?(?:{_GROUP}|\\?\w)|\\[a-zA-Z]+|[a-zA-Z0-9])"
_DOTTED = re.compile(
    rf"\\(?P<order>d{{1,3}})ot(?![a-zA-Z]) ?(?P<letter>{_ITEM})(?P<index>_{_ITEM})?(?P<power>\^)?"
)


def in_notation(tex: str) -> str:
    """Everything is printed with dots first, so that no template needs two forms."""
    return _DOTTED.sub(_primed, tex) if PRIMES.get() and "dot" in tex else tex


def _primed(match: re.Match[str]) -> str:
    primes = r"\prime" * len(match["order"])
    letter = match["letter"] if match["letter"].startswith("{") else f"{{{match['letter']}}}"
    primed = f"{letter}{match['index'] or ''}^{{{primes}}}"
    return f"{{{primed}}}^" if match["power"] else primed
