"""Plots as vector PDF, at their final size and in the fonts of the text."""
