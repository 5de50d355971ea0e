"""The About box and the manual, both of which work offline."""
