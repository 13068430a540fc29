"""The motion of an arm in time."""
