"""The textbook analysis of a linkage: its pairs, its loops, and how to solve them."""
