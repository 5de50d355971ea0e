"""What goes on behind the window: syncing, watching, rescoring and the tray."""
