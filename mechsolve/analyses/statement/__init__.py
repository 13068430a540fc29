"""What a problem gives and asks, and what its solution takes for granted."""
