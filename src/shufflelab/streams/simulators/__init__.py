"""The mechanisms that a stream is run through: caches, and a merge sort's buffer."""
