"""Crawls of directed graphs: Theorems 5 to 9 of Ahmed and Loguinov, INFOCOM 2015."""
