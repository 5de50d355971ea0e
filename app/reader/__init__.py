"""Shows a message as inert text, with its words tinted by their weight."""
