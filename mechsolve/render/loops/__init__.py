"""The pages of a linkage."""
