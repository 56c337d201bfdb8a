"""Formulas beyond the talk's: for bursts, locality, other eviction policies and sizes in bytes."""
