"""What the notebooks are made with: a view of the results, and the renderer."""
