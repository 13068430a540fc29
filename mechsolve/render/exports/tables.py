"""CSV that a spreadsheet opens as numbers and text, and never as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_cell, row) for row in (header, *rows))
    text = stream.getvalue()
    # Excel reads UTF-8 only after a byte-order mark, which other readers take for a letter.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value + 0:.10g}"
    text = " ".join(str(value).split())
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
