"""The region that an arm's tool can reach."""
