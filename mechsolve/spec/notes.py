"""[notes]: the author's own words before or after a section of the solution."""

from collections.abc import Collection

from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.prose import check_prose
from mechsolve.spec.source import Source

SIDES = ("before", "after")
_EXAMPLE = 'write before.lagrange = "..." or after.simulation = "..." under [notes]'


def read_notes(source: Source, sections: Collection[str] = ()) -> dict[tuple[str, str], str]:
    """By side and section. Which sections there are is known only once they are rendered."""
    table = source.data.get("notes", {})
    if not isinstance(table, dict):
        source.refuse([Fault("`notes` must be a table", _EXAMPLE, ("notes",))])
    notes, faults = {}, []
    for side, entries in table.items():
        if side not in SIDES or not isinstance(entries, dict):
            faults.append(
                Fault("a note stands before or after a section", _EXAMPLE, ("notes", side))
            )
            continue
        for name, words in entries.items():
            try:
                notes[side, _section(name, sections)] = _checked(words)
            except Fault as fault:
                faults.append(Fault(fault.message, fault.hint, ("notes", side, name)))
    source.refuse(faults)
    return notes


def noted_sections(source: Source) -> list[str]:
    """As `find` would spell them. `read_notes` reports what is wrong with the table."""
    table = source.data.get("notes")
    sides = table.values() if isinstance(table, dict) else ()
    return [_spelt(name) for own in sides if isinstance(own, dict) for name in own]


def _spelt(name: str) -> str:
    return name.lower().replace("_", "-").replace("linearisation", "linearization")


def _section(name: str, sections: Collection[str]) -> str:
    spelt = _spelt(name)
    if not sections or name in sections:
        return name
    if spelt not in sections:
        hint = "its sections are " + ", ".join(dict.fromkeys(sections))
        raise Fault(f'this solution has no section "{name}"', suggestion(spelt, sections, hint))
    return spelt


def _checked(words: object) -> str:
    if not isinstance(words, str):
        raise Fault("a note must be text", "put it in quotes")
    check_prose(words)
    return words
