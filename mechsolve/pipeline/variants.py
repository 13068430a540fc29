"""Draws each variant's numbers, checks the problem with them, and lists the answers."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from mechsolve.model.faults import Fault
from mechsolve.pipeline.check import check_source
from mechsolve.pipeline.jobs import Batch, Job, Product, digest, guarded, label_number
from mechsolve.pipeline.names import composed
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.render.exports.tables import csv_bytes
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.source import Source

if TYPE_CHECKING:
    from mechsolve.spec.variants import Ranges

BATCH = 20  # variants to a job
MOST_TRIES = 2000  # for one variant
LONGEST_LIST = 12  # a longer list of results is a curve, not an answer
_NO_ANSWERS = ("format", "verified", "checks", "answers")

Values = dict[str, Any]
_solved: dict[str, Outcome] = {}  # the last file's, so that its batches share one derivation


def batches(variants: int, seed: int) -> list[Batch]:
    return [Batch(seed, k + 1, min(k + BATCH, variants)) for k in range(0, variants, BATCH)]


def draws(ranges: "Ranges", seed: int) -> Iterator[Values]:
    """No set of values comes twice until the others are used up.

    They are picked by a hash, so they are the same on every machine and in every version of
    Python, and more variants leave the earlier ones as they were.
    """
    name, choices = composed(ranges.source.file.stem), ranges.choices
    combinations = math.prod(map(len, choices.values()))
    tried: set[tuple[int, ...]] = set()
    found: list[Values] = []
    refusals = 0
    for attempt in count():
        if len(tried) == combinations or refusals == MOST_TRIES:
            break
        picks = tuple(
            int(digest(f"{seed} {name} {key} {attempt}"), 16) % len(own)
            for key, own in choices.items()
        )
        if picks not in tried:
            tried.add(picks)
            values = {key: choices[key][k] for key, k in zip(choices, picks, strict=True)}
            refusals += 1
            if ranges.allow(values):
                refusals = 0
                found.append(values)
                yield values
    if not found:
        hint = "widen the ranges, or loosen the conditions"
        raise Fault(
            "no values were found that meet the conditions", hint, ("variants", "conditions")
        )
    while True:
        yield from found


def varied(job: Job) -> Product:
    assert job.batch is not None
    batch = job.batch
    return guarded(job, lambda source: _batch(source, batch))


def _batch(source: Source, batch: Batch) -> Product:
    from mechsolve.spec.expressions import canonical
    from mechsolve.spec.variants import read_ranges

    ranges = read_ranges(source)
    if ranges is None:
        raise Fault("[variants] varies no parameter", "give one a range", ("variants",))
    drawn = list(islice(draws(ranges, batch.seed), batch.last))
    product = Product(source.file, Status.PUBLISHED, list(_warnings(ranges, drawn, batch)))
    base = _base(source)
    for number in range(batch.first, batch.last + 1):
        values = drawn[number - 1]
        outcome = check_source(ranges.with_values(values), base.vary)
        product.diagnostics.extend(
            _of_variant(found, number, values, outcome.status)
            for found in outcome.diagnostics
            if found not in base.diagnostics
        )
        if outcome.status or outcome.brief is None:
            return replace(product, status=outcome.status)
        varied_names = list(map(canonical, values))
        product.pages.append(outcome.brief(label_number(source.file.stem), varied=varied_names))
        product.rows.append(ranges.as_columns(values) | answers(outcome.results))
    return product


def _base(source: Source) -> Outcome:
    key = digest(str(source.file), repr(source.data), repr(source.working))
    if key not in _solved:
        _solved.clear()
        _solved[key] = check_source(source)
    return _solved[key]


def _of_variant(found: Diagnostic, number: int, values: Values, status: Status) -> Diagnostic:
    given = ", ".join(f"{key} = {value}" for key, value in values.items())
    hint = "narrow the ranges in [variants], or add a condition that rules these values out"
    if status == Status.INTERNAL_ERROR:
        hint = found.hint
    return replace(found, message=f"variant {number} ({given}): {found.message}", hint=hint)


def _warnings(ranges: "Ranges", drawn: list[Values], batch: Batch) -> Iterator[Diagnostic]:
    source = ranges.source
    different = len({tuple(values.values()) for values in drawn})
    if batch.first <= different + 1 <= batch.last:
        message = f"there are only {different} different variants, so later sheets repeat them"
        fault = Fault(message, "widen a range, or vary another parameter", ("variants",))
        yield source.diagnose(fault, "warning")
    words = re.sub(r"\\[a-z]+|\\.|[${}~\s]", "", str(source.data.get("statement", "")))
    for key in ranges.choices if batch.first == 1 else ():
        value = str(source.data["parameters"][key])
        if re.search(rf"(?<![\d._^]){re.escape(value.replace(' ', ''))}(?!\.?\d)", words):
            message = f'the statement says "{value}", but {key} changes from sheet to sheet'
            fault = Fault(message, f"write {{{key}}}, which quotes its value", ("statement",))
            yield source.diagnose(fault, "warning")


def answers(results: Values) -> Values:
    """Every number and truth value of the results, under its path there."""
    own = {key: value for key, value in results.items() if key not in _NO_ANSWERS}
    return dict(_leaves(own, ""))


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, entry in value.items():
            yield from _leaves(entry, f"{path}.{key}" if path else key)
    elif isinstance(value, list | tuple) and len(value) <= LONGEST_LIST:
        for index, entry in enumerate(value, 1):
            name = entry.get("name") if isinstance(entry, dict) else None
            yield from _leaves(entry, f"{path}.{name or index}")
    elif isinstance(value, int | float):
        yield path, value


def answers_csv(problems: Iterable[Sequence[Product]], variants: int) -> bytes:
    """One row for each sheet. A problem with no ranges has the same answers on all."""
    table: list[Values] = [{"variant": number} for number in range(1, variants + 1)]
    columns = {"variant": None}
    for products in problems:
        rows = [row for product in products for row in product.rows]
        rows = rows or [answers(products[0].results) for _ in table]
        for sheet, row in zip(table, rows, strict=True):
            own = {f"{composed(products[0].name)}: {key}": value for key, value in row.items()}
            sheet |= own
            columns |= dict.fromkeys(own)
    return csv_bytes(list(columns), ([sheet.get(key, "") for key in columns] for sheet in table))
