"""Puts the definitions that a statement keeps back into a solution that is still TeX."""

import re
from dataclasses import replace

from mechsolve.analyses.statement import definitions
from mechsolve.render.document import Rendered, Section
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex.primes import in_notation


def with_definitions(page: Sheet, rendered: Rendered) -> Rendered:
    """After the statement in the solution, and in a key that uses them."""
    view = definitions.view(page.new)
    if view is None:
        return rendered
    statement, *working = rendered.sections
    section, key = Section(definitions.SECTION, page.write(view)), rendered.key
    if any(_undefined(in_notation(page.write.formulae(name)), key) for name in view.unstated):
        key += f"\n{section.tex}"
    return replace(rendered, sections=[statement, section, *working], key=key)


def _undefined(symbol: str, tex: str) -> bool:
    return symbol in tex and not re.search(re.escape(symbol) + r"[\s&]*=", tex)
