"""For the views that do not make a document yet."""

from mechsolve.document.figures import CM_PER_POINT

__all__ = ["CM_PER_POINT"]
