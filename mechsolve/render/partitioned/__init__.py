"""The pages of a mechanism that is solved in numbers, by coordinate partitioning."""
