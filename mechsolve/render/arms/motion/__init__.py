"""The sections on an arm's motion."""
