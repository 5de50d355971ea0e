"""Outlook's files, which hold MAPI properties where other programs hold messages."""
