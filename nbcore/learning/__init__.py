"""Everything that changes a library: importing, labelling, undoing and checking."""
