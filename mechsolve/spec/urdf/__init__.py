"""Reads the links, joints and inertias of a URDF file. Meshes and everything else are skipped."""

from mechsolve.spec.urdf.robot import Frame, Joint, Robot, read_urdf

__all__ = ["Frame", "Joint", "Robot", "read_urdf"]
