"""Runs the stages in order, keeps the gate, and writes the output folder."""
