"""Figures as scenes: laid out first, with every label clear of the ink, and then written as TikZ."""
