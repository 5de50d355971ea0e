"""The library's thread, and the controller through which the window uses it."""
