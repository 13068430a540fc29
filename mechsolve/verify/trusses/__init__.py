"""The gate of a truss, and the marking of its answers."""
