"""Predict the whole run time of a job on a cluster, and choose r."""
