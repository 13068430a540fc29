"""The pages of an arm's solution."""
