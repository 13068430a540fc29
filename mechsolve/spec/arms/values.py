"""Reads the constants of an arm: single values, vectors and tensors."""

from collections.abc import Sequence

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Matrix, Vector, diagonal
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.algebra.zero import exactly_zero
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot
from mechsolve.model.quantities import Parameter, Written
from mechsolve.spec.reader import FileReader


def constant(reader: FileReader, raw: object, slot: Slot) -> Sum:
    """A number typed in place is named after its key, even where another key has that number."""
    found = reader.setting(raw, slot)
    right_angle = slot.dimension == dim.ANGLE and not quarter_turns(found.value)[0]
    if found.value.symbols or not found.value or right_angle:
        return found.value
    number = evaluate(found.value, {})
    written = found.written and Written(found.written.number.lstrip("-"), found.written.unit)
    name = reader.namer.fresh(slot.stem, f"{slot.stem}_0", f"{slot.stem}_00")
    reader.scope.made_up[name] = Parameter(
        slot.dimension, abs(number), None, written, (reader.owner, slot.meaning), made_up=True
    )
    return Sum.of(name) * (-1 if number < 0 else 1)


def entries(raw: object, count: int, form: str) -> Sequence[object]:
    if not isinstance(raw, list) or len(raw) != count:
        raise Fault(f"this must be a list of {count} entries", f"write {form}")
    return raw


def link_number(raw: object, most: int) -> int | None:
    """The link's place in the list; None for 0, the base."""
    if type(raw) is not int or not 0 <= raw <= most:
        hint = f"links count from 1, and 0 is the base; here the highest is {most}"
        raise Fault(f"{raw!r} is not the number of a link that can stand here", hint)
    return raw - 1 if raw else None


def vector(
    reader: FileReader, raw: object, dimension: Dimension, meaning: str, stem: str
) -> Vector:
    """`stem` names a typed number, with {} for its axis."""
    parts = zip(entries(raw, 3, "[x, y, z]"), "xyz", strict=True)
    return Vector(
        *(
            constant(reader, part, Slot(dimension, meaning, stem.format(axis)))
            for part, axis in parts
        )
    )


def tensor(reader: FileReader, raw: object, mark: str) -> Matrix:
    """Three principal moments, or three rows."""

    def entry(value: object, row: int, column: int) -> Sum:
        stem = f"I_{'xyz'[row]}{'xyz'[column]}_{mark}".rstrip("_")
        meaning = "moment of inertia" if row == column else "product of inertia"
        return constant(reader, value, Slot(dim.INERTIA, meaning, stem, non_negative=row == column))

    form = "[xx, yy, zz], or the tensor as three rows of three"
    given = entries(raw, 3, form)
    if not any(isinstance(row, list) for row in given):
        return diagonal(Vector(*(entry(value, i, i) for i, value in enumerate(given))))
    rows = [entries(row, 3, form) for row in given]
    upper = {(i, j): entry(rows[i][j], i, j) for i in range(3) for j in range(i, 3)}
    for i, j in ((0, 1), (0, 2), (1, 2)):
        slot = Slot(dim.INERTIA, "product of inertia")
        above, below = (reader.setting(rows[a][b], slot).value for a, b in ((i, j), (j, i)))
        if not exactly_zero(above - below):
            hint = f"make the entries ({i + 1}, {j + 1}) and ({j + 1}, {i + 1}) equal"
            raise Fault("an inertia tensor is symmetric, and this one is not", hint)
    return Matrix(*(Vector(*(upper[min(i, j), max(i, j)] for j in range(3))) for i in range(3)))
