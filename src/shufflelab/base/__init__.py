"""Helpers that know no subject."""
