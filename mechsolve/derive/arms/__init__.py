"""Kinematics, statics and dynamics of arms."""
