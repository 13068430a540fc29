"""Plants one-token faults in the code that makes printed mathematics, and counts those stopped."""
