"""Dynamics of spatial trees of rigid bodies, on arrays."""
