"""Speed beside the peers. Each module offers `rows()`; `make bench` prints them as one table."""
