"""Reads [workspace]."""

from itertools import permutations

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot, choose
from mechsolve.model.workspace import Plane
from mechsolve.spec.arms.table import Table
from mechsolve.spec.reader import FileReader

_PLANES = {
    "xyz"[first] + "xyz"[second]: (first, second) for first, second in permutations(range(3), 2)
}


def read_plane(reader: FileReader, raw: object) -> Plane:
    table = Table(reader, raw, ("workspace",), ["plane", "section"])
    axes = table.get("plane", lambda word: choose(word, _PLANES), _PLANES["xy"])
    normal = "xyz"[Plane(axes).normal]

    def level(given: object) -> Sum | None:
        if isinstance(given, bool):
            given = 0 if given else None
        elif isinstance(given, dict):
            if list(given) != [normal]:
                hint = f"write section = {{ {normal} = ... }}, or change `plane`"
                raise Fault(f"this plane is placed by its value of {normal}", hint)
            given = given[normal]
        return None if given is None else reader.setting(given, Slot(dim.LENGTH, "level")).value

    return Plane(axes, table.get("section", level, None))
