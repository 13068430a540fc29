"""Bodies that are made of parts, and the parts, by their `shape` in a problem file."""

from mechsolve.model.composite import flat, solids
from mechsolve.model.composite.body import Composite, CompositePlate, CompositeWheel
from mechsolve.model.composite.part import Extent, Part

PARTS: dict[str, type[Part]] = {
    part.kind: part
    for part in (
        flat.Point,
        flat.Rod,
        flat.Hoop,
        flat.Arc,
        flat.Disk,
        flat.Ring,
        flat.HalfDisk,
        flat.QuarterDisk,
        flat.Sector,
        flat.Rectangle,
        flat.Triangle,
        solids.Sphere,
        solids.Shell,
        solids.Cylinder,
        solids.Cone,
        solids.Hemisphere,
        solids.Revolution,
    )
}

__all__ = ["PARTS", "Composite", "CompositePlate", "CompositeWheel", "Extent", "Part"]
