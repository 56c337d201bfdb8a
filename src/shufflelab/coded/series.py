"""The loads that several figures show. Each keeps its name and its pen on all of them."""

from shufflelab.drawing.plot import Series

EQUAL = Series("equal split (talk)", 0, line="coded_finite")
CODED = Series("coded, at this N", 0, line="coded_finite")
UNCODED = Series("uncoded", 1)
BALANCED = Series("balanced split", 2)
RANDOM = Series("random assignment", 3)
CONVENTIONAL = Series("conventional", 4)
NO_RACE = Series("no race (p = r)", 5)
LIMIT = Series("coded, limit in N (theorem)", 6, line="coded")
CUT_SET = Series("cut-set bound", 7)
PACKED = Series("packed", 8)
