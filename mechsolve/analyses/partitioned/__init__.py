"""The sections that only a mechanism solved in numbers has."""
