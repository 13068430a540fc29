"""Solves a given instant, and turns it into the motion and the start that the routes take."""
