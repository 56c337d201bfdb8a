"""Read users' traces, graphs and histograms. docs/formats.md describes each format."""
