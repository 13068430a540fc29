"""The checks of a workspace, from the transforms of its links alone."""
