"""The list of messages, and the page that puts it beside the reader."""
