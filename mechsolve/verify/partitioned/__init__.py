"""The numeric gate: checks of the partitioning engine by a second route."""
