"""A simulation as a table."""

from mechsolve.model.products import Motion
from mechsolve.render.exports.tables import csv_bytes


def motion_csv(motion: Motion) -> bytes:
    header = [f"{c.name} ({c.unit})" if c.unit else c.name for c in motion.columns]
    return csv_bytes(header, zip(*(map(float, c.values) for c in motion.columns), strict=True))
