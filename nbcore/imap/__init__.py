"""IMAP: the network, and nothing else. It calls `Library` like any other client."""
