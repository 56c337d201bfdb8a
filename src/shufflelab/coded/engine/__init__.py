"""Coded MapReduce for real: jobs on files, in one process or one server to an MPI rank."""
