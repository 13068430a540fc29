"""Lagrange's method. It reads only the poses, potentials and virtual work of the elements."""
