"""Chooses a solution's sections, and makes its document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.catalogue import analyses_of, route_of
from mechsolve.analyses.statement import definitions
from mechsolve.document.pages import Document, Section, View
from mechsolve.document.words import Phrase, Prose

Entry = Analysis[Any, Any]


@dataclass(frozen=True)
class NothingToShow(View):
    """In place of a section that `find` lists, and that the problem gives no matter."""

    template = "sections/nothing"

    section: str
    reason: Phrase


def make_document(work: Work[Any], number: int, brief: bool = False) -> Document:
    """A `brief` one has only the statement and the key. Raises FalseStep."""
    order, listed = contents(work), analyses_of(work.problem.route)
    names = [entry.name for entry in order if entry in listed and not entry.lacks(work)]
    page = route_of(work.problem.route).page(work, number, names)
    sections: list[Section] = []
    key: dict[Entry, View] = {}
    for entry in order:
        if reason := entry.lacks(work):
            sections.append(Section(entry.name, NothingToShow(entry.name, reason)))
        elif not brief or entry is order[0] or entry.has_key:
            own = entry.sections(page, work)
            sections += own
            if not entry.is_superseded(work) and (part := entry.key(page, work, own[0].view)):
                key[entry] = part
    parts = [key[entry] for entry in sorted(key, key=lambda entry: _rank(entry, listed))]
    if kept_back := definitions.view(page):
        if not work.problem.is_short:  # which works them out where it uses them
            sections.insert(1, Section(definitions.SECTION, kept_back))
        if kept_back.is_needed_by(parts):
            parts.append(kept_back)
    return Document(Prose(work.problem.system.title), sections[:1] if brief else sections, parts)


def contents(work: Work[Any]) -> list[Entry]:
    """What `find` lists, with the working that it rests on; or else all that fits the problem."""
    listed = analyses_of(work.problem.route)
    asked, empty = _asked(work, listed)
    chosen, needs = _completed(work, listed, asked)
    shown = [entry for entry in chosen if entry in empty or not entry.lacks(work)]
    if work.problem.find is None or not route_of(work.problem.route).keeps_order:
        return sorted(shown, key=lambda entry: _rank(entry, listed))
    return _arranged(shown, asked, needs, listed)


def _asked(work: Work[Any], listed: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Those asked for; and of them, those that must say why they have nothing to show."""
    if work.problem.find is None:
        return [entry for entry in listed if entry.by_default(work) and not entry.lacks(work)], []
    asked, empty = [], []
    for word in work.problem.find:
        answering = [own for entry in listed if (own := entry.asked_by(word))]
        asked += answering
        if all(entry.lacks(work) for entry in answering):
            empty += answering[:1]
    return list(dict.fromkeys(asked)), empty


def _completed(
    work: Work[Any], listed: Sequence[Entry], asked: Sequence[Entry]
) -> tuple[list[Entry], dict[Entry, list[Entry]]]:
    """With all that these rest on or bring along; and what each rests on."""
    by_name = {entry.name: entry for entry in listed}
    chosen = sorted(asked, key=lambda entry: _rank(entry, listed))
    needs: dict[Entry, list[Entry]] = {}
    statement, *others = listed
    unasked = [statement, *(e for e in others if e.is_in_short or not work.problem.is_short)]
    while True:
        names = {entry.name for entry in chosen if entry in listed}
        chosen += [e for e in unasked if e not in chosen and e.accompanies(work, names)]
        entry = next((entry for entry in chosen if entry not in needs), None)
        if entry is None:
            return chosen, needs
        names = {own.name for own in chosen if own in listed}
        needs[entry] = [by_name[name] for name in entry.needs(work, names)]
        chosen += [own for own in needs[entry] if own not in chosen]


def _arranged(
    shown: Sequence[Entry],
    asked: Sequence[Entry],
    needs: dict[Entry, list[Entry]],
    listed: Sequence[Entry],
) -> list[Entry]:
    """In the order of `find`, but that no section comes before one that it rests on."""
    order: list[Entry] = []

    def place(entry: Entry) -> None:
        for own in needs[entry]:
            place(own)
        if entry in shown and entry not in order and (entry in asked or not entry.is_working):
            order.append(entry)

    for entry in asked:
        place(entry)
    # The rest were not asked for. Working goes as early as the catalogue allows.
    for rank, entry in enumerate(listed):
        if entry in shown and entry not in order:
            ranks = [_rank(own, listed) for own in order]
            if entry.is_working:
                index = next((k for k, own in enumerate(ranks) if own > rank), len(order))
                index = max([index, *(order.index(e) + 1 for e in needs[entry] if e in order)])
            else:
                index = max((k + 1 for k, own in enumerate(ranks) if own < rank), default=0)
            order.insert(index, entry)
    return order


def _rank(entry: Entry, listed: Sequence[Entry]) -> int:
    """A question has the place of the analysis that answers it."""
    return [type(own) for own in listed].index(type(entry))
