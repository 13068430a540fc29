"""Reads a uniform solid: a link's own, or one of [solids]."""

from typing import Any

from mechsolve.algebra.spatial import IDENTITY, Matrix, Vector, diagonal
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot
from mechsolve.model.quantities import Parameter
from mechsolve.model.solids import SHAPES, Solid
from mechsolve.spec.arms.table import Table
from mechsolve.spec.arms.values import constant, entries
from mechsolve.spec.reader import FileReader

_SIZES = {
    "box": ["size"],
    "cylinder": ["radius", "length", "axis", "inner_radius"],
    "rod": ["length", "axis"],
    "hoop": ["radius", "axis"],
}


def read_solids(reader: FileReader, data: dict[str, Any]) -> dict[str, Solid]:
    found = {}
    for name, raw in reader.table(data.get("solids", {}), ("solids",)).items():
        with reader.at("solids", name):
            reader.owner = reader.name(name)
            found[name] = read_solid(reader, raw, ("solids", name))
    return found


def read_solid(
    reader: FileReader, raw: object, path: KeyPath, mass: Sum | None = None, mark: str = ""
) -> Solid:
    """A link gives its solid's mass, and its number as the `mark` of made-up names."""
    named = str(raw.get("shape")).strip().lower() if isinstance(raw, dict) else ""
    sizes = _SIZES.get(named) or ["size", *_SIZES["cylinder"]]
    table = Table(
        reader, raw, path, ["shape", *sizes, "about", *(["mass"] if mass is None else [])]
    )
    table.require("shape", "the shapes are " + ", ".join(SHAPES))
    shape = table.word("shape", *SHAPES)
    for key in (key for key in sizes if named in _SIZES and key != "inner_radius"):
        example = {"size": "[along x, along y, along z]", "axis": '"x", "y" or "z"'}.get(key, "...")
        table.require(key, f"add {key} = {example}")
    if mass is None:
        table.require("mass", "add mass = ...")
        mass = table.value("mass", Slot(dim.MASS, "mass", "m", positive=True))

    def slot(meaning: str, stem: str) -> Slot:
        return Slot(dim.LENGTH, meaning, f"{stem}_{mark}".rstrip("_"), positive=True)

    def edges(given: object) -> Vector:
        parts = zip(entries(given, 3, "[along x, along y, along z]"), "lwh", strict=True)
        return Vector(*(constant(reader, part, slot("edge", stem)) for part, stem in parts))

    axis = "xyz".index(table.word("axis", "z", "x", "y"))
    length = table.value("length", slot("length", "l"))
    radius = table.value("radius", slot("radius", "R"))
    bore = table.value("inner_radius", slot("inner radius", "r"))
    wall = reader.scope.number(radius - bore)
    if bore and radius and wall is not None and wall <= 0:
        message, hint = "the inner radius must be less than the radius", "check both"
        reader.faults.append(Fault(message, hint, (*path, "inner_radius")))
    size = table.get("size", edges, IDENTITY[axis] * length)
    about = table.vector("about", dim.LENGTH, "offset", "p_{}")
    return Solid(shape, mass, size, axis, radius, radius if shape == "hoop" else bore, about)


def named_inertia(reader: FileReader, solid: Solid, mark: str) -> Matrix:
    """With a name for each different moment, so that the dynamics stay short."""
    names = {ZERO: ZERO}
    several = len(set(solid.moments) - {ZERO}) > 1
    for axis, moment in zip("xyz", solid.moments, strict=True):
        if moment not in names:
            name = reader.namer.fresh(
                *([f"I_{mark}"] if not several else []), f"I_{axis}{axis}_{mark}"
            )
            meaning = (reader.owner, "moment of inertia")
            reader.scope.made_up[name] = Parameter(
                dim.INERTIA, reader.scope.number(moment), moment, None, meaning, made_up=True
            )
            names[moment] = Sum.of(name)
    return diagonal(solid.moments.map(names.__getitem__))
