"""Answers to a user's questions about their own graph or histogram of degrees."""
