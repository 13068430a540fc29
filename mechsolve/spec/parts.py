"""Reads [[parts]], and how each question is to be worked: its method and its figures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.methods import Method
from mechsolve.model.questions import LOOP_SECTIONS, MOST_PARTS, SECTIONS, Part, Question
from mechsolve.spec.reader import FileReader
from mechsolve.spec.working import Working, read_figures, read_method

MOST_POINTS = 1000
Find = tuple[str | Question, ...] | None


def find_entries(data: dict[str, Any]) -> Iterator[tuple[KeyPath, object]]:
    """Those of the file's `find`, and then those of each part's."""
    tables: list[tuple[KeyPath, Any]] = [((), data)]
    if isinstance(data.get("parts"), list):
        tables += [(("parts", index), table) for index, table in enumerate(data["parts"])]
    for path, table in tables:
        raw = table.get("find", []) if isinstance(table, dict) else []
        for index, entry in enumerate(raw if isinstance(raw, list) else [raw]):
            yield (*path, "find", index), entry


def read_parts(
    reader: FileReader, data: dict[str, Any], find: Find, course: Working
) -> tuple[tuple[Part, ...], Find]:
    """The parts; and `find`, with each question told its part, its method and its figures."""
    figures, method = course.figures, _method(reader, data, (), (course.method, ()))
    if "figures" in data:
        with reader.at("figures"):
            figures = read_figures(data["figures"])
    tables = _tables(reader, data)
    parts = tuple(_part(reader, table, index) for index, table in enumerate(tables))
    methods = [_method(reader, own, ("parts", k), method) for k, own in enumerate(tables)]

    def placed(question: Question) -> Question:
        part, (own, path) = None, method
        if question.path[0] == "parts":
            index = int(question.path[1])
            part, (own, path) = parts[index], methods[index]
        elif parts:
            hint = "move it to the `find` of a part"
            reader.faults.append(Fault("this question is in no part", hint, question.path))
        return replace(question, part=part, method=own, method_path=path, figures=figures)

    if find is None or ("parts" in data and not parts):
        return parts, find
    return parts, tuple(placed(own) if isinstance(own, Question) else own for own in find)


def with_noted(find: Find, noted: Iterable[str], has_loops: bool) -> Find:
    """A short solution has no sections, so a note on one lists it."""
    if not find or not all(isinstance(own, Question) for own in find):
        return find
    known = {*SECTIONS, *(LOOP_SECTIONS if has_loops else ())}
    known -= {(own.name or "").lower() for own in find if isinstance(own, Question)}
    return (*(name for name in dict.fromkeys(noted) if name in known), *find)


def _tables(reader: FileReader, data: dict[str, Any]) -> list[dict[str, Any]]:
    raw = data.get("parts", [])
    with reader.at("parts"):
        if not isinstance(raw, list) or not all(isinstance(table, dict) for table in raw):
            raise Fault("`parts` must be a list of tables", "begin each part with [[parts]]")
        if len(raw) > MOST_PARTS:
            raise Fault(f"there are more than {MOST_PARTS} parts", "split the problem in two")
        keys = ["text", "points", "find", "method"]
        return [reader.table(table, ("parts", index), keys) for index, table in enumerate(raw)]
    return []


def _part(reader: FileReader, table: dict[str, Any], index: int) -> Part:
    text, points = "", table.get("points")
    with reader.at("parts", index, "text"):
        text = reader.text(table.get("text", "")).strip()
    with reader.at("parts", index, "points"):
        if points is not None and not (type(points) in (int, float) and 0 <= points <= MOST_POINTS):
            raise Fault(f"`points` must be a number from 0 to {MOST_POINTS}", "write points = 3")
    with reader.at("parts", index):
        asks = any(not _is_section(raw) for _, raw in find_entries(table))
        if not table.get("text") and not asks:
            raise Fault("the part asks nothing", "give it a `text`, or a question in its `find`")
    return Part(index, text, points)


def _is_section(raw: object) -> bool:
    return str(raw).strip().lower() in (*SECTIONS, *LOOP_SECTIONS)


def _method(
    reader: FileReader, table: dict[str, Any], path: KeyPath, outer: tuple[Method | None, KeyPath]
) -> tuple[Method | None, KeyPath]:
    if "method" in table:
        with reader.at(*path, "method"):
            return read_method(table["method"]), (*path, "method")
    return outer
