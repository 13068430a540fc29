"""What is worked out for trusses alone."""
