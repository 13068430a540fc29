"""The gate for linkages, on the states that their loops allow."""
