"""The pages of a truss."""
