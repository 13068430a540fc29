"""Reads a body's `parts`, weighs them, and gives its mass, centre and inertia their letters."""

from typing import Any

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, inside, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.composite import PARTS, Composite, CompositePlate, CompositeWheel, Extent, Part
from mechsolve.model.composite.body import outlines
from mechsolve.model.composite.flat import Lamina
from mechsolve.model.composite.part import SIZE_LETTERS
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot, choose
from mechsolve.model.shapes import SHAPES, Shape
from mechsolve.spec.reader import FileReader, keys_of
from mechsolve.spec.scope import AlreadyReported

MOST_PARTS = 40
WEIGHING = ("mass", "weight", "density")


def _word(fields: dict[str, Any]) -> str:
    return str(fields.get("shape", "")).strip().lower().replace("_", "-").replace(" ", "-")


def is_composite(fields: dict[str, Any]) -> bool:
    """Also a body of one part, where only a part has that shape or takes a density."""
    lone = _word(fields) in PARTS and (_word(fields) not in SHAPES or "density" in fields)
    return "parts" in fields or lone


def read_mass(reader: FileReader, fields: dict[str, Any], gravity: Sum) -> Sum | None:
    """From whichever of `mass` and `weight` is given."""
    if "mass" in fields:
        return reader.value(fields["mass"], Slot(dim.MASS, "mass", "m", non_negative=True))
    if "weight" not in fields:
        return None
    if not gravity:
        raise Fault("a weight needs gravity", 'add gravity = "g" at the top, or give the `mass`')
    slot = Slot(dim.FORCE, "weight", "W", non_negative=True)
    return reader.value(fields["weight"], slot) / gravity


def read_composite(
    reader: FileReader, fields: dict[str, Any], path: KeyPath, gravity: Sum, rolls: bool
) -> Composite:
    own = {key: fields.pop(key) for key in keys_of(Shape) if key in fields and key != "mass"}
    whole = {key: fields.pop(key) for key in (*WEIGHING, "thickness") if key in fields}
    if "parts" in fields:
        entries = reader.table(fields, path, ["parts"])["parts"]
        if not isinstance(entries, list) or not 0 < len(entries) <= MOST_PARTS:
            hint = 'write parts = [{ shape = "disk", radius = "R", mass = "m" }, ...]'
            raise Fault(f"`parts` must list from 1 to {MOST_PARTS} tables", hint, ("parts",))
        paths = [(*path, "parts", index) for index in range(len(entries))]
    else:
        entries, paths = [fields], [path]
    _one_way_to_weigh(whole)
    faults, names = len(reader.faults), (reader.owner, reader.subscript)
    mass, shape = read_mass(reader, whole, gravity), reader.element(CompositePlate, own, path)
    parts = _Parts(reader, whole, gravity)
    for index, (raw, where) in enumerate(zip(entries, paths, strict=True), 1):
        reader.subscript = names[1] + (str(index) if entries[1:] else "")
        with reader.at(*where):
            parts.read(dict(reader.table(raw, where)), where, names[0] if not entries[1:] else "")
    reader.owner, reader.subscript = names
    if shape is None or len(reader.faults) > faults:
        raise AlreadyReported("", "")
    weighed, has_mass = parts.weighed(mass)
    return assembled(reader, shape, weighed, (mass or None) if has_mass else ZERO, rolls)


def _one_way_to_weigh(fields: dict[str, Any]) -> None:
    if (given := [key for key in WEIGHING if key in fields])[1:]:
        raise Fault(f"`{given[0]}` and `{given[1]}` are both given", "keep one", (given[1],))


def _marked(stem: str, mark: str) -> str:
    return f"{stem}_{mark}" if mark else stem


class _Parts:
    def __init__(self, reader: FileReader, whole: dict[str, Any], gravity: Sum) -> None:
        self.reader, self.whole, self.gravity = reader, whole, gravity
        self.parts: list[Part] = []
        self.marks: list[str] = []
        self.given: list[bool] = []  # whether each has its mass yet
        self._densities: dict[tuple[str, Extent], Sum] = {}

    def read(self, fields: dict[str, Any], path: KeyPath, owner: str) -> None:
        reader = self.reader
        if "shape" not in fields:
            raise Fault("the key `shape` is missing", "the choices are " + ", ".join(PARTS))
        kind = choose(fields.pop("shape"), PARTS)
        _one_way_to_weigh(fields)
        weighing = {key: fields.pop(key) for key in WEIGHING if key in fields}
        if "thickness" in self.whole and issubclass(kind, Lamina):
            fields.setdefault("thickness", self.whole["thickness"])
        reader.owner = owner or kind.kind.replace("-", " ")
        if (part := reader.element(kind, fields, path)) is None:
            return
        _require_real(reader, part)
        mass, density = read_mass(reader, weighing, self.gravity), None
        if mass is None and (raw := (self.whole | weighing).get("density")) is not None:
            density = self._density(raw, part)
            mass = self._mass(density * self._size(part), reader.subscript)
        self.parts.append(part.model_copy(update={"amount": mass or ZERO, "density": density}))
        self.marks.append(reader.subscript)
        self.given.append(mass is not None)

    def _density(self, raw: object, part: Part) -> Sum:
        if part.extent is Extent.POINT:
            raise Fault("a particle has no size for a density to fill", "give its `mass`")
        key, dimension = (str(raw), part.extent), dim.MASS / dim.LENGTH**part.extent
        if key not in self._densities:
            slot = Slot(dimension, "density", "rho", positive=True)
            try:
                self._densities[key] = self.reader.value(raw, slot)
            except Fault as fault:
                hint = "a wire's density is by length; a plate's by area, if it has no `thickness`"
                raise Fault(f"density: {fault.message}", hint) from None
        return self._densities[key]

    def _size(self, part: Part) -> Sum:
        """A triangle's area without its bars."""

        def unsigned(atom: Any, power: int) -> Sum | None:
            if not isinstance(atom, Magnitude):
                return None
            return (
                hold(inside(atom) * (1 if self.reader.typical(inside(atom)) > 0 else -1)) ** power
            )

        return part.size.rewrite(unsigned)

    def _mass(self, formula: Sum, mark: str) -> Sum:
        return self.reader.derived(formula, dim.MASS, "mass", _marked("m", mark))

    def weighed(self, mass: Sum | None) -> tuple[list[Part], bool]:
        """With their amounts; and whether those are masses. `mass` is that of the whole body."""
        if not any(self.given):
            return self._uniform(mass), bool(mass)
        if mass is not None:
            hint = "give each part its mass, or give only the whole body's"
            raise Fault("both the body and its parts have a mass", hint)
        for index, part in enumerate(self.parts):
            if not self.given[index]:
                density = self._host_density(part)
                amount = self._mass(density * self._size(part), self.marks[index])
                self.parts[index] = part.model_copy(update={"amount": amount, "density": density})
        return self.parts, True

    def _host_density(self, hole: Part) -> Sum:
        """A hole takes that of the nearest solid part before it."""
        for part in reversed(self.parts[: self.parts.index(hole)] if hole.hole else []):
            if not part.hole and part.extent is hole.extent and part.amount:
                return part.density or part.amount / self._size(part)
        hint = "give its `mass`, `weight` or `density`"
        raise Fault(f"the {hole.kind} has no mass", hint, ("parts", self.parts.index(hole)))

    def _uniform(self, mass: Sum | None) -> list[Part]:
        """Of one material, so that each part's share goes by its size."""
        reader, (extent, *others) = self.reader, {part.extent for part in self.parts}
        if others or not extent:
            hint = "give each part its `mass` or its `density`"
            raise Fault("these parts cannot share one mass by their sizes", hint, ("parts",))
        if mass and len(self.parts) == 1:
            return [self.parts[0].model_copy(update={"amount": mass / self.parts[0].count})]
        letter, dimension = SIZE_LETTERS[extent], dim.LENGTH**extent
        sizes = [
            reader.derived(self._size(part), dimension, "size", _marked(letter, mark))
            for part, mark in zip(self.parts, self.marks, strict=True)
        ]
        if not mass:
            updates = [{"amount": size, "density": ONE} for size in sizes]
        else:
            whole = total(size * part.copies for size, part in zip(sizes, self.parts, strict=True))
            _require_some(reader, whole)
            updates = [
                {"amount": self._mass(mass * size / whole, mark), "density": mass / whole}
                for size, mark in zip(sizes, self.marks, strict=True)
            ]
        return [part.model_copy(update=own) for part, own in zip(self.parts, updates, strict=True)]


def _require_real(reader: FileReader, part: Part) -> None:
    number = reader.scope.number
    if (size := number(part.size)) is not None and size <= 0:
        hint = "check its sizes: an inner radius must be the smaller, and corners not in line"
        raise Fault(f"this {part.kind} has no material", hint)
    if (number(getattr(part, "opening", ZERO)) or 0) > 6.2832:
        raise Fault("the opening is more than a full turn", "check it", ("opening",))
    try:
        outlines(part, reader.typical)
    except UNDEFINED:
        hint = "check `start` and `length`"
        raise Fault("the profile has no value somewhere along it", hint, ("profile",)) from None


def _require_some(reader: FileReader, amount: Sum) -> None:
    if not amount or ((left := reader.scope.number(amount)) is not None and left <= 0):
        raise Fault("the parts and holes leave no material", "check their sizes", ("parts",))


def assembled(
    reader: FileReader, shape: Shape, parts: list[Part], mass: Sum | None, rolls: bool
) -> Composite:
    """`mass` is None where it is the sum of the parts', and 0 where they have only sizes."""
    keys = {key: getattr(shape, key) for key in Shape.model_fields}
    body, mark = Composite.model_construct(**keys, parts=tuple(parts)), reader.subscript
    _require_some(reader, body.sum_of_amounts)
    extent = parts[0].extent
    letter, dimension = ("m", dim.MASS)
    if mass == ZERO:
        letter, dimension = SIZE_LETTERS[extent], dim.LENGTH**extent
    wishes = (_marked(letter, mark), f"{letter}_tot{mark}")
    amount = mass or reader.derived(body.sum_of_amounts, dimension, "mass", *wishes)
    first, whole = body.first_moment, mass or body.sum_of_amounts
    shared = {(tidy(part.centre.x), tidy(part.centre.y)) for part in parts}
    centroid = tuple(
        next(iter(shared))[index]
        if len({centre[index] for centre in shared}) == 1
        else reader.derived(hold(tidy(moment)) / whole, dim.LENGTH, "centre", f"{axis}_G{mark}")
        for index, (axis, moment) in enumerate((("x", first.x), ("y", first.y)))
    )
    central = body.second_moment(Vec.in_frame((centroid[0], centroid[1])))
    if mass != ZERO:
        central = reader.derived(central, dim.INERTIA, "moment of inertia", f"I_G{mark}")
    keys |= {"parts": body.parts, "amount": amount, "centroid": centroid, "central": central}
    keys["mass"] = ZERO if mass == ZERO else amount
    if radius := _rim(reader, parts, rolls):
        return CompositeWheel.model_construct(**keys, radius=radius)
    return CompositePlate.model_construct(**keys)


def _rim(reader: FileReader, parts: list[Part], rolls: bool) -> Sum | None:
    """The greatest circle about the origin, if the body rolls on it or lies within it."""
    rims = {part.rim: part for part in parts if part.rim and not part.hole and not any(part.at)}
    if not rims:
        return None
    radius = max(rims, key=reader.typical)
    edges = (line for part in parts for copy in outlines(part, reader.typical) for line in copy)
    reach = max(abs(point) for line in edges for point in line)
    is_whole = not any(rims[radius].own_centroid)
    return radius if rolls or (is_whole and reach < 1.1 * reader.typical(radius)) else None
