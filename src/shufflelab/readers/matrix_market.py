"""Matrix Market, read by SciPy. The entry in row i and column j is a link from i to j."""

from typing import Any

import numpy as np

from shufflelab.limits import MOST_KEYS
from shufflelab.readers.links import EdgeList
from shufflelab.readers.options import GraphOptions
from shufflelab.readers.source import Source
from shufflelab.readers.text import Text


def read(source: Source, _options: GraphOptions) -> EdgeList:
    """Read a square matrix. Any symmetry means links in both directions."""
    import scipy.io

    path = source.scratch_file(block.data for block in Text(source).blocks())
    try:
        rows, columns, entries, storage, _, symmetry = scipy.io.mminfo(path)
        if rows != columns:
            raise ValueError(f"it is {rows} by {columns}, and a graph's is square")
        if rows > MOST_KEYS:
            raise ValueError(f"it has {rows:,} rows, and the limit is {MOST_KEYS:,}")
        # Checked here, since SciPy sets memory aside for whatever the size line promises.
        if entries > path.stat().st_size:
            raise ValueError(f"it is too short for {entries:,} entries")
        matrix: Any = scipy.io.mmread(path, spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise source.error(
            f"is not the Matrix Market file of a graph ({str(error).rstrip('.')}); "
            "mend it, or copy it again"
        ) from None
    # SciPy puts the mirrored entries after the file's own.
    ends = (
        np.nonzero(matrix) if storage == "array" else (matrix.row[:entries], matrix.col[:entries])
    )
    links = EdgeList(rows, ends[0].astype(np.uint32), ends[1].astype(np.uint32), _by_row_number)
    return links if storage == "array" or symmetry == "general" else links.both_ways()


def _by_row_number(name: Any) -> int | None:
    return int(name) - 1 if str(name).strip().isdecimal() else None
