"""Teach: asks about the message whose label will help most."""
