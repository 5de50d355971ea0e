"""From labels to counts and weights. Everything here runs inside an operation's transaction."""
