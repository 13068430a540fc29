"""The gate for arms, and the author's answers."""
