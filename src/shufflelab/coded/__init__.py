"""Coded MapReduce (Li, Maddah-Ali and Avestimehr, 2015)."""
