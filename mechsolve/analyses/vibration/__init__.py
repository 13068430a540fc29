"""Equilibria and small motions, on every route."""
