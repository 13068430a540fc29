"""The short solution of a problem's questions: the few laws that lead to its answers."""
