"""The sidebar, and the pages that it leads to."""
