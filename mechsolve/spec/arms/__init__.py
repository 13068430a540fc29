"""Reads a manipulator's file."""
