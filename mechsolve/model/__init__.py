"""Frozen descriptions of physical systems: one file for each joint, force and constraint."""
