"""Adding IMAP accounts, and deciding what moves in them."""
