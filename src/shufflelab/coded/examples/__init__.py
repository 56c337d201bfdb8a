"""The worked examples of "Coded MapReduce", run through the scheme on real bytes."""
