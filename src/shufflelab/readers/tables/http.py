"""Find an HTTP request, such as "GET /a?b HTTP/1.1", among a log's fields, and cut it up."""

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.readers.tables.splitting import Rows
from shufflelab.readers.values.columns import Texts

PARTS = ("method", "path", "stem", "protocol")
_SPACE, _QUERY, _A, _Z = b" ?AZ"
_HTTP = np.frombuffer(b" HTTP/", np.uint8)


def requests_in(rows: Rows) -> Texts:
    """Return each row's first field that is a whole request; empty, where it has none."""
    fields = rows.fields
    return fields[
        _first_requests(fields.data, fields.starts, fields.ends, rows.firsts, rows.counts)
    ]


def parts_of(requests: Texts) -> dict[str, Texts]:
    """Cut requests up. The protocol may be absent, and a scanner's bytes have no parts.

    >>> from shufflelab.readers.values.columns import text_at
    >>> [text_at(part, 0) for part in parts_of(Texts.of(["GET /a b?c HTTP/1.1"])).values()]
    ['GET', '/a b?c', '/a b', 'HTTP/1.1']
    """
    bounds = _cut(requests.data, requests.starts, requests.ends)
    return {name: Texts(requests.data, *ends) for name, ends in zip(PARTS, bounds, strict=True)}


@compiled
def _protocol_at(data: np.ndarray, start: int, end: int) -> int:
    """Return the place of the space before a last word HTTP/…, or else the end."""
    space = end - 1
    while space > start and data[space] != _SPACE:
        space -= 1
    if space <= start or end - space < len(_HTTP):
        return end
    for offset in range(len(_HTTP)):
        if data[space + offset] != _HTTP[offset]:
            return end
    return space


@compiled
def _first_requests(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, firsts: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    requests = np.full(len(firsts), -1)  # the last field is an empty one
    for row in range(len(firsts)):
        for field in range(firsts[row], firsts[row] + counts[row]):
            start, end = starts[field], ends[field]
            if _A <= data[start] <= _Z and _protocol_at(data, start, end) < end:
                requests[row] = field
                break
    return requests


@compiled
def _cut(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return bounds[part, start or end, row]."""
    bounds = np.empty((len(PARTS), 2, len(starts)), np.int64)
    for row in range(len(starts)):
        start = starts[row]
        end = ends[row] if _A <= data[start] <= _Z else start
        method_end = start
        while method_end < end and data[method_end] != _SPACE:
            method_end += 1
        path = stem_end = min(method_end + 1, end)
        path_end = _protocol_at(data, path, end)
        while stem_end < path_end and data[stem_end] != _QUERY:
            stem_end += 1
        bounds[0, 0, row], bounds[0, 1, row] = start, method_end
        bounds[1, 0, row], bounds[1, 1, row] = path, path_end
        bounds[2, 0, row], bounds[2, 1, row] = path, stem_end
        bounds[3, 0, row], bounds[3, 1, row] = min(path_end + 1, end), end
    return bounds
