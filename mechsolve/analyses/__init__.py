"""What can be asked of a problem: each analysis gives its results, and the facts of its section."""
