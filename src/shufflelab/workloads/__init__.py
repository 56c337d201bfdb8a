"""The subjects, put to work: a config's workloads and studies, and the path to their tables."""
