"""From a model to worked equations, by two methods that share no code."""
