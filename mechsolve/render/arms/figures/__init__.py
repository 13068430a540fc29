"""Drawings of an arm in three dimensions, or face on where it moves in a plane."""
