"""A user's text stays text in a spreadsheet, and comes back as typed."""

import csv
import io

import pandas as pd
from hypothesis import example, given
from hypothesis import strategies as st

from shufflelab.results import tables

NAMES = st.lists(st.text("'=+-@a1(,\" ", min_size=1).filter(str.strip), min_size=1, max_size=4)


def is_formula(cell):
    try:
        float(cell)
    except ValueError:
        return cell.startswith(("=", "+", "-", "@"))
    return False


@given(NAMES)
@example(["=1+1", "'=1+1", "@SUM(1)", "+1", "-1+1"])
def test_no_cell_is_a_formula_and_every_name_comes_back(names):
    table = pd.DataFrame({"workload": names, "=key": "@a", "value": -1.5})
    stored = tables.to_csv(table)
    assert not any(is_formula(cell) for row in csv.reader(io.StringIO(stored)) for cell in row)
    assert tables.parse(stored.encode(), "claims").to_dict() == table.to_dict()


def test_facts_are_guarded_but_negative_numbers_stay_numbers():
    summary = tables.summary(origin="=cmd.csv", offset=-0.5)
    assert tables.to_csv(summary) == "fact,value\norigin,'=cmd.csv\noffset,-0.5\n"
    assert list(tables.as_stored("summary", summary).value) == ["=cmd.csv", "-0.5"]


def test_names_that_were_stored_unguarded_read_as_before():
    stored = b"claim,workload\na,=1+1\nb,'quoted'\n"
    assert list(tables.parse(stored, "claims").workload) == ["=1+1", "'quoted'"]
