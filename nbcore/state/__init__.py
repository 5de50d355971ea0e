"""What an open library holds in memory, and its transactions."""
