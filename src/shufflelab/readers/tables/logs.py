"""Web servers' logs: the common and combined formats, any other with requests, and W3C's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from shufflelab.readers.files.text import Text
from shufflelab.readers.options import SPACES, setting
from shufflelab.readers.tables import access, http
from shufflelab.readers.tables.delimited import OTHER_HEADER, Lines, lines_of, table_of
from shufflelab.readers.tables.headers import is_header
from shufflelab.readers.tables.layout import Layout, Row, sample_rows, usual_width
from shufflelab.readers.tables.splitting import NOTE, TAG, Dialect
from shufflelab.readers.tables.table import Batch, Table, plain_name
from shufflelab.readers.values.columns import missing

_COMMON = re.compile(r'\S \[\d\d/\w+/\d{4}(:\d\d){3} [+-]\d{4}\] "')
# A field between blanks, and not one of a table whose separators are padded.
_REQUEST = re.compile(r'[^,;|\t] "[A-Z]+ [^"]* HTTP/[\d.]+"( |$)')
_WITH_A_SITE = re.compile(r"^\S*[^\s,] \S+ - \S+ \[")
"""One field stands before the client."""
_FIELDS = "#Fields:"


def recognised(text: Text) -> Table | None:
    """Recognise a log by its first lines, unless the user has laid the table out in another way."""
    options = text.source.options
    if options.format:
        return None
    is_laid_out = options.delimiter or options.header or options.comments is False
    if not is_laid_out and _fields_line(text):
        return w3c(text)
    if options.quote == "none" or options.separator not in (None, SPACES):
        return None
    if not is_laid_out and _is_common(text):
        return _common(text)
    return _with_requests(text) if _mostly(_REQUEST, text) else None


def access_log(text: Text) -> Table:
    """Read what the user says is an access log."""
    is_other = not _is_common(text) and _mostly(_REQUEST, text)
    return _with_requests(text) if is_other else _common(text)


def _mostly(pattern: re.Pattern[str], text: Text) -> bool:
    """A log may start with a line that was cut, or with a server's greeting."""
    lines = [line for line in text.lines if line.strip() and not line.startswith("#")]
    return 2 * sum(bool(pattern.search(line)) for line in lines) >= len(lines) > 0


def _is_common(text: Text) -> bool:
    entries = (line.partition(" [")[0] for line in text.lines if _COMMON.search(line))
    return _mostly(_COMMON, text) and len(next(entries).split()) >= 3


def _between_blanks(text: Text, rows: Sequence[Row]) -> Layout:
    names = [""] * max((len(row.cells) for row in rows), default=10)
    return Layout(Dialect.of(text, SPACES), names, usual_width(rows), is_list=True, is_ragged=True)


def _common(text: Text) -> Table:
    """Read a common or combined log. Fields are chosen by number, and parsed columns by name."""
    layout = _between_blanks(text, sample_rows(text, SPACES))
    names, width = [*layout.names, *access.NAMES], len(layout.names)
    if _mostly(_WITH_A_SITE, text):
        cure = f"if it names the site, set {setting('column', '1,path')}"
        text.source.doubt("column", f"The first field is not part of the key; {cure}")

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        after_the_date = max(access.AFTER_THE_DATE.get(names[index], 0) for index in chosen)
        last_numbered = max((index for index in chosen if index < width), default=0)
        for lines in lines_of(text, layout):
            dates = access.dates_in(lines.rows)
            is_bad = lines.rows.counts <= dates + access.AFTER_THE_DATE["bytes"]
            lines.reject(
                is_bad,
                lambda _: f"is not a line of an access log; fix it, or check {setting('format')}",
            )
            rows, dates = lines.rows, dates[~is_bad]
            entries = access.Entries(rows, dates)
            columns = [rows.column(i) if i < width else entries.column(names[i]) for i in chosen]
            short = rows.counts <= np.maximum(dates + after_the_date, last_numbered)
            yield Batch(text.source, columns, lines.batch.place, short=short)

    return replace(
        table_of(text, layout, "an access log"),
        names=names,
        read=read,
        key="path",
        status=("status",),
        time=("time",),
        numbered=width,
        has_dashes=True,
    )


def _with_requests(text: Text) -> Table:
    """Read another space-separated log, as of a load balancer. A row with no request has no key."""
    rows, header = sample_rows(text, SPACES), text.source.options.header
    layout, (first, *rest) = _between_blanks(text, rows), rows
    if header is None and not _REQUEST.search(text.lines[first.line - 1]):
        is_as_wide = len(first.cells) == usual_width(rest)
        header = is_as_wide and is_header(first.cells, [row.cells for row in rest])
    if header:
        header_names = first.cells + layout.names[len(first.cells) :]
        layout = layout._replace(names=header_names, header=first, skip_lines=first.last_line)
    cure = f"to sort the rows by a field of times, set {setting('time_column')}"
    text.source.doubt("time_column", f"The file's own order was used; {cure}")
    width, taken = len(layout.names), set(map(plain_name, layout.names))
    names = [*layout.names, *(part for part in http.PARTS if part not in taken)]

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        last_numbered = max((index for index in chosen if index < width), default=0)
        for lines in lines_of(text, layout):
            rows = lines.rows
            request = http.parts_of(http.requests_in(rows))
            columns = [rows.column(i) if i < width else request[names[i]] for i in chosen]
            short = (rows.counts <= last_numbered) & ~missing(request["path"])
            yield Batch(text.source, columns, lines.batch.place, short=short)

    table = table_of(text, layout, "a log of requests")
    return replace(table, names=names, read=read, key="path", numbered=width)


def w3c(text: Text) -> Table:
    """Read a log whose #Fields line names its columns. CloudFront uses tabs, and IIS spaces."""
    if not (number := _fields_line(text)):
        raise text.source.error(f"does not start with a {_FIELDS} line; check {setting('format')}")
    names = text.lines[number - 1].split()[1:]
    entries = (line for line in text.lines if line.strip() and not line.startswith("#"))
    has_tabs = "\t" in next(entries, "")
    has_quotes = text.source.options.quote != "none" and not has_tabs
    dialect = Dialect("\t" if has_tabs else SPACES, has_quotes)
    layout = Layout(dialect, names, len(names), Row(names, number, number), number)

    def directives(lines: Lines) -> None:
        rows = lines.rows
        for row in np.flatnonzero(marked := rows.are(NOTE | TAG)).tolist():
            directive, *others = " ".join(rows.cells(row)).split()
            if directive == _FIELDS and others != names:
                raise lines.error(row, OTHER_HEADER)
        lines.skip(marked & rows.column(0).starts_with(b"#"), "comment")

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        for lines in lines_of(text, layout, directives):
            yield replace(lines.batch, columns=[lines.rows.column(index) for index in chosen])

    return Table(
        text.source,
        layout.described("a W3C log"),
        names,
        read,
        status=("sc-status",) if "sc-status" in names else (),
        time=("date", "time") if {"date", "time"} <= set(names) else (),
        has_dashes=True,
    )


def _fields_line(text: Text) -> int | None:
    for number, line in enumerate(text.lines, start=1):
        if line.strip() and not line.startswith("#"):
            break
        if line.split()[:1] == [_FIELDS]:
            return number
    return None
