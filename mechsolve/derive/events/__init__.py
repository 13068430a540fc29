"""What an event does to a mechanism, and the velocities that follow."""
