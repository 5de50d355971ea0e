"""The page that works through naive Bayes on a few lines that the user edits."""
