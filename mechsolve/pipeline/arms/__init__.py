"""The topics that an arm's file can ask about."""
