"""Compares the two derivations, and the author's answers with them."""
