"""Small motions on every route, with the checks on them."""
