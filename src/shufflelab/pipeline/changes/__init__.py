"""What changed between the tables on disk and those of a commit."""
