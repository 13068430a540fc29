"""The documents of a course. Their fields are the documented variables of the templates."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mechsolve.render.document import Rendered, Section, document
from mechsolve.render.tex import text
from mechsolve.render.tex.primes import in_notation

_HEADING = re.compile(r"\s*\\section\*?\{.*\}(\\label\{[^{}]*\})?[ \t]*\n")


class Words(NamedTuple):
    """The author's text, for the page and for the PDF's bookmarks and properties."""

    tex: str
    plain: str

    @classmethod
    def of(cls, words: str) -> "Words":
        return cls(text.title(words), text.plain(words))

    def __str__(self) -> str:
        return self.tex

    def __bool__(self) -> bool:
        return bool(self.tex)


class Cover(NamedTuple):
    title: Words
    course: Words
    author: Words
    paper: str


@dataclass(frozen=True)
class Problem:
    number: str
    title: str
    bookmark: str
    folder: str  # of its plots, from the document
    sections: Sequence[Section]
    key: str
    is_short: bool = False

    @property
    def statement(self) -> str:
        return self.sections[0].tex

    @property
    def body(self) -> str:
        ahead = sorted(self.sections, key=lambda section: section.name != "before statement")
        return "\n".join(section.tex for section in ahead)

    def within(self, edition: str) -> "Problem":
        """A handout's template is never given an answer, so it cannot print one."""
        if edition == "handout":
            return replace(self, sections=self.sections[:1], key="")
        return self


class Chapter(NamedTuple):
    number: int
    title: Words  # empty where the course has no chapters
    problems: Sequence[Problem]


def edition_tex(
    edition: str,
    cover: Cover,
    chapters: Iterable[Chapter],
    missing: Sequence[str] = (),
    alone: bool = False,
) -> str:
    """`edition` is manual, handout or key. `alone` is one problem with no title page."""
    own = [c._replace(problems=[p.within(edition) for p in c.problems]) for c in chapters]
    problems = [problem for chapter in own for problem in chapter.problems]
    if alone and edition == "manual":
        return document("solution", cover=cover, problem=problems[0])
    return document(edition, cover=cover, chapters=own, problems=problems, missing=missing)


def variants_tex(
    edition: str, cover: Cover, sheets: Mapping[int, Sequence[Problem]], missing: Sequence[str]
) -> str:
    own = {number: [p.within(edition) for p in sheet] for number, sheet in sheets.items()}
    return document(f"variants-{edition}", cover=cover, sheets=own, missing=missing)


def with_notes(rendered: Rendered, notes: Mapping[tuple[str, str], str]) -> Rendered:
    """Notes are keyed by before or after, and their section. One before it follows its heading.

    They may give an answer away, so those of the statement are sections of their own.
    """

    def note(side: str, section: Section) -> str:
        words = notes.get((side, section.name))
        return f"\\authornote{{{in_notation(text.prose(words))}}}\n" if words else ""

    statement, *rest = rendered.sections
    sections = [statement]
    sections += [
        Section(f"{side} statement", tex)
        for side in ("before", "after")
        if (tex := note(side, statement))
    ]
    names = [section.name for section in rest]
    for index, section in enumerate(rest):
        first, last = section.name not in names[:index], section.name not in names[index + 1 :]
        start = heading.end() if (heading := _HEADING.match(section.tex)) else 0
        before, after = note("before", section) * first, note("after", section) * last
        tex = section.tex[:start] + before + section.tex[start:] + after
        sections.append(Section(section.name, tex))
    return replace(rendered, sections=sections)
