"""The window, and the launcher that chooses between it and the commands.

It is `app` in a checkout and `hamlight.app` once installed, so it imports itself relatively.
"""
