"""The mechanism: a stored graph, and a crawler that takes its nodes in some order."""
