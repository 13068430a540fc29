"""Numbers from the equations: states, trajectories, equilibria and modes."""
