"""The motion in time, on every route."""
