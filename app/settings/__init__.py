"""The one Settings dialog, and the sections that belong to no other area."""
