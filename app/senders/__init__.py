"""Mail by the sender: the Senders page, and the ways from one message to others like it."""
