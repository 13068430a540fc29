"""Simulates any planar mechanism in Cartesian coordinates, by coordinate partitioning.

The joints, constraints and forces are written here a third time, apart from the two sides that
the derivations read, so that this engine is an opinion of its own.
"""
