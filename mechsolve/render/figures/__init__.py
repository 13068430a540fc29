"""Figures as scenes: laid out first, with every label clear of the ink, then written as TikZ."""
