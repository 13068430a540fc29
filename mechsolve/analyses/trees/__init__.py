"""The sections that only a planar tree has."""
