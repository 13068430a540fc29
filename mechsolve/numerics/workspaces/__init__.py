"""The curves on which an arm is singular, as arrays: the criterion, and how they are found."""
