"""The session on the open library, its job queue, and the one bridge from threads to the window."""
