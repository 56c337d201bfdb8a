"""The ways to make a graph, and to write one to a file."""
