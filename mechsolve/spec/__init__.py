"""From the text of a problem file to a model, with a position for every complaint."""
