"""Thunderbird's folders, whose flags are in an index beside the mail."""
