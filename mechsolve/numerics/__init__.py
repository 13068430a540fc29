"""Numerical methods on arrays and callables. They know nothing of problems or symbols."""
