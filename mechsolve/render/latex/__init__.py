"""Writes a document as LaTeX."""
