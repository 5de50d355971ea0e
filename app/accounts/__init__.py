"""Mail that keeps arriving: accounts, watched folders and sender rules."""
