"""Streams of keys: Theorems 1 to 4 of Ahmed and Loguinov, INFOCOM 2015."""
