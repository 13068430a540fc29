"""For the views that do not make a document yet."""

from mechsolve.render.figures.drawing import Written as Figure

__all__ = ["Figure"]
