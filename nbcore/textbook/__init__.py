"""Naive Bayes as textbooks teach it, in exact fractions, on a few lines of text."""
