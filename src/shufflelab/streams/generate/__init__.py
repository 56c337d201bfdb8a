"""The ways to make a stream, and to write one to a file."""
