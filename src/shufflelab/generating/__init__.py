"""Write generated data to files."""
