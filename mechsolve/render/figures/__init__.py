"""For the views that do not make a document yet."""

from mechsolve.document.scenes import plane

__all__ = ["plane"]
