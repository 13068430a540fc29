"""The sections that only a linkage has."""
