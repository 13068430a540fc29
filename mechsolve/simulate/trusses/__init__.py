"""A truss in numbers: sensitivities, predictions and sizing."""
