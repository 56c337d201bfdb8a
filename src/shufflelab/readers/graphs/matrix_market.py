"""Matrix Market, read by SciPy. The entry in row i and column j is a link from i to j."""

from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.files.opening import Input
from shufflelab.readers.files.text import blocks_of
from shufflelab.readers.graphs.links import EdgeList, by_number, check_declared


def read(source: Input) -> EdgeList:
    """Read a square matrix. Any symmetry means links in both directions."""
    import scipy.io

    path = source.scratch_file(block.data for block in blocks_of(source))
    try:
        rows, columns, entries, storage, _, symmetry = scipy.io.mminfo(path)
        if rows != columns:
            raise ValueError(f"it is {rows} by {columns}, but a graph's matrix is square")
        # SciPy sets memory aside for whatever the size line promises. A dense triangle holds
        # fewer than half of the entries, at two bytes each.
        if entries > 2 * path.stat().st_size:
            raise ValueError(f"it is too short for {entries:,} entries")
        check_declared(source, rows, entries)
        matrix: Any = scipy.io.mmread(path, spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise source.error(
            f"is not the Matrix Market file of a graph ({str(error).rstrip('.')}); "
            "fix it, or copy it again"
        ) from None
    # SciPy puts the mirrored entries after the file's own.
    ends = (
        np.nonzero(matrix) if storage == "array" else (matrix.row[:entries], matrix.col[:entries])
    )
    links = EdgeList(rows, ends[0].astype(np.uint32), ends[1].astype(np.uint32), by_number)
    links = links.noted(source, range(1, rows + 1))
    if storage == "array" or symmetry == "general":
        return links.stated(is_undirected=symmetry != "general")
    return links.both_ways()
