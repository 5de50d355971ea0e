"""Mail that keeps arriving: watched folders and IMAP accounts."""
