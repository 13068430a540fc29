"""Generalised coordinate partitioning (Wehage and Haug, 1982), on arrays and callables."""
