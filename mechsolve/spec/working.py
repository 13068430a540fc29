"""How questions are worked. A problem file may say so, or manual.toml for many."""

from typing import NamedTuple

from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.methods import Method

FEWEST_FIGURES, MOST_FIGURES = 2, 6


class Working(NamedTuple):
    method: Method | None = None
    figures: int = 3  # the significant figures of the answers


def read_method(raw: object) -> Method:
    words = str(raw).strip().lower().replace("_", "-").replace(" ", "-").replace("-and-", "-")
    spelt = words.replace("centers", "centres")
    if spelt not in list(Method):
        raise Fault(f'"{raw}" is not one of the methods', suggestion(spelt, list(map(str, Method))))
    return Method(spelt)


def read_figures(raw: object) -> int:
    if type(raw) is not int or not FEWEST_FIGURES <= raw <= MOST_FIGURES:
        message = f"significant figures are a whole number from {FEWEST_FIGURES} to {MOST_FIGURES}"
        raise Fault(message, "write figures = 4; the drawings are chosen by `show` in [figure]")
    return raw
