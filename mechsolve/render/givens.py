"""For a key that is still TeX: adds the definitions that the statement keeps back."""

import re

from mechsolve.analyses.statement import definitions
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex.primes import in_notation


def with_definitions(page: Sheet, key: str) -> str:
    view = definitions.view(page.new)
    names = [in_notation(page.write.formulae(name)) for name in view.unstated] if view else []
    return f"{key}\n{page.write(view)}" if view and any(_undefined(n, key) for n in names) else key


def _undefined(symbol: str, tex: str) -> bool:
    return symbol in tex and not re.search(re.escape(symbol) + r"[\s&]*=", tex)
