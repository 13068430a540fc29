"""Linear trusses as arrays: their responses, derivatives by two methods, and sizing."""
