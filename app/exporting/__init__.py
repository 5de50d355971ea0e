"""Writing messages out of the library."""
