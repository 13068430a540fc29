"""The sections on a robot arm."""
