"""Mathematics, numbers and prose as LaTeX."""
