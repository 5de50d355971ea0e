"""The window, and the launcher that chooses between it and the commands."""
