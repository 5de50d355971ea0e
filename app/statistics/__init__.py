"""The page that shows how well the filter has done, and the words that it knows."""
