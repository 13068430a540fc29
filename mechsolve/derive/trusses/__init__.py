"""What is derived from a truss in symbols."""
