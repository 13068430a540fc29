"""The stages of a motion: where contacts let go, and what follows."""
