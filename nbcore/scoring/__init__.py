"""Everything that reads a library: scores, verdicts, evidence, views and Teach."""
