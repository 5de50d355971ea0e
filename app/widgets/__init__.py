"""Small parts that several areas of the window share."""
