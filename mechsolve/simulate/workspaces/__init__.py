"""The region that an arm reaches."""
