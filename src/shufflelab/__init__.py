"""Coded MapReduce and randomized data streams, replicated."""
