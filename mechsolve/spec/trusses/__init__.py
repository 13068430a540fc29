"""Reads the file of a truss."""
