"""The commands: thin functions over `Library`."""
