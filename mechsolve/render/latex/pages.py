"""Writes a problem's document as LaTeX."""

from collections.abc import Iterable

from mechsolve.document.pages import Document
from mechsolve.render.document import Rendered, Section, headings
from mechsolve.render.latex.writer import Writer

_DISPLAYS = (r"\begin", r"\[")


def written(document: Document, name: str, number: int) -> Rendered:
    """`name` is the file's, for a problem with no title. Raises FalseStep for a figure's label."""
    writer = Writer()
    sections = [Section(section.name, writer(section.view)) for section in document.sections]
    if sections[1:] and any("{floatingfig}" in section.tex for section in sections):
        sections[-1] = sections[-1]._replace(tex=sections[-1].tex + "\\placefloats\n")
    key = _paragraphs(map(writer, document.key))
    title, bookmark = headings(document.title.text, name, number)
    is_short = document.sections[0].view.is_short
    return Rendered(number, title, bookmark, sections, key, writer.plots, is_short)


def _paragraphs(parts: Iterable[str]) -> str:
    """A display does not open a paragraph, since TeX would leave an empty line above it."""
    text = ""
    for part in filter(str.strip, parts):
        text += part if not text or part.startswith(_DISPLAYS) else f"\n{part}"
    return text
