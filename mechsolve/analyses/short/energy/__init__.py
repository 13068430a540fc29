"""The terms of an energy balance, as a student writes them. `methods/work_energy.py` uses them."""
