"""Verified, illustrated solution manuals for mechanics courses.

The public interface is the `mechsolve` command and `mechsolve.api`; all else is internal.
"""

__version__ = "0.1.0"
