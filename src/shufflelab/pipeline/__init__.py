"""The workflow behind the Snakefile: which steps there are, and when each must run again."""
