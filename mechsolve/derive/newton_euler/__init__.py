"""The Newton-Euler method. It reads only the relative motions and loads of the elements."""
