"""Finds the unknowns from the conditions, and confirms them by the forward problem."""
