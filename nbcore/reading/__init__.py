"""Parses mail and finds its features, in worker processes when there is much of it."""
