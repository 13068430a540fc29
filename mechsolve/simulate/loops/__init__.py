"""The numbers of a linkage, from its loop equations and its free bodies."""
