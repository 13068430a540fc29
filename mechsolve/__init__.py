"""Verified, illustrated solution manuals for mechanics courses.

The public interface is the `mechsolve` command; every module here is internal.
"""

__version__ = "0.1.0"
