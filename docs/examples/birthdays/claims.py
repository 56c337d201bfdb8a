"""What is checked, and how the report states it."""

from functools import partial

from shufflelab.birthdays.figures import shared
from shufflelab.birthdays.topic import TOPIC

from shufflelab.results.model_error import curve_gap
from shufflelab.results.statements import Passage, Statement
from shufflelab.results.verdicts import Claim, Tolerance

SHARED = Claim(
    "Shared birthday",
    "The birthdays of n people all differ with chance (1 − 1/d)(1 − 2/d)…(1 − (n − 1)/d).",
    shared,
    Tolerance(0.05, "the chance of a shared birthday"),
    partial(curve_gap, figure=shared),
)

CLAIMS = [SHARED]
STATEMENTS = [
    Statement(
        id="birthdays",
        topic=TOPIC,
        passage=Passage("When do two people share a birthday?"),
        text="The number of days in a year predicts when two people first share a birthday.",
        claims=[SHARED],
    )
]
