"""From a verified solution to LaTeX, TikZ figures, plots and a PDF."""
