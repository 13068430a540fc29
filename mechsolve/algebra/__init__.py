"""Exact algebra for the derivations: sums of products, trigonometry and the zero test."""
