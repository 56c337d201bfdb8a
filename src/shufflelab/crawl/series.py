"""The names of the frontier's formulas that are no orders of crawling."""

READ_LITERALLY = "frn_as_transcribed"
"""The series of the transcript's line for FRN."""


def simple_series(series: str) -> str:
    """Name the curve of our model for simple graphs, after the series that it predicts."""
    return f"{series}_simple"
