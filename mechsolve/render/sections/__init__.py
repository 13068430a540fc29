"""For each section of a solution, the formulae and figures that its template sets in words."""
