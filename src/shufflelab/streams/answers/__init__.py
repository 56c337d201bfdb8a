"""Answers to a user's questions about their own trace or histogram."""
