"""The Python API. Users reach its names through the package itself: `shufflelab.stream`."""
