"""The sections on an arm that is set in motion."""
