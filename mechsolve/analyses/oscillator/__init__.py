"""The closed forms of a linear oscillator, as chains of named terms."""
