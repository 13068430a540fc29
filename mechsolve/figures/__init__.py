"""Builds scenes from the solvers' records.

Each route's package has one function for each kind of figure. Those draw nothing, and import none
of the drawing code, until a writer asks for the figure's panels.
"""
