"""Backing up and restoring, and what to do when the library will not open."""
