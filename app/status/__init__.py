"""What the window says about itself: progress, notices and failures."""
