"""The spam filter, with no Qt."""
