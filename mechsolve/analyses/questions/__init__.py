"""The questions in `find`, on every route."""
