"""Drawings as strokes and labels, laid out in centimetres before any writer sees them."""
