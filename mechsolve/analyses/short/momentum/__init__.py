"""The terms, the balances and the diagrams of the method of impulse and momentum."""
