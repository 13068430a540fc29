"""A planar mechanism drawn to scale in any pose: for figures, strobes and animations."""
