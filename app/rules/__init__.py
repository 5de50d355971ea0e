"""Sender rules, and the offer to trust the people whom the user has written to."""
