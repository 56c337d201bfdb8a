"""What became of every line, and how each file was read."""

from collections import Counter
from dataclasses import dataclass, field

from shufflelab.base.units import counted, first_few

BY_TIME, IN_TURN = "merged by time", "one after another"
_PLACES = {"above the table": "above the table", "inside quotes": "continuing a quoted field"}
"""The reasons to skip a line that follow the noun. The others precede it, as in "1 blank line"."""


@dataclass
class Account:
    """A line starts a row, which is kept or dropped, or else is skipped. Each has its reason."""

    layouts: dict[str, None] = field(default_factory=dict)
    """Each way in which a file was read. Like the reasons, these have none of the user's data."""
    direction: str = ""
    """Which way a graph's links were read."""
    example: str = ""
    """The first key or link."""
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    first_bad: tuple[int, int, str] | None = None
    """The first bad row's file and place, as numbers, and what is wrong with it."""
    files: list[str] = field(default_factory=list)
    """Their names without folders, in the order read."""
    joins: dict[str, None] = field(default_factory=dict)
    """Each way in which a file was joined to the rest of a trace."""
    times: list[tuple[float, str]] = field(default_factory=list)
    """The earliest time and the latest, each as a number and as the file has it."""
    out_of_order: int = 0
    """The rows that have an earlier time than one above them in their file."""
    unreadable_times: int = 0
    never_sized: Counter[str] = field(default_factory=Counter)
    """For each column of sizes, the requests whose object never has one there."""
    unmatched: list[tuple[str, str, str]] = field(default_factory=list)
    """The setting, column and value of each condition that matched no row."""
    doubts: dict[str, str] = field(default_factory=dict)
    """Each other plausible reading, with the setting that chooses it; and any row that shows it."""

    @property
    def rows(self) -> int:
        """The rows read, with those dropped."""
        return self.kept + self.dropped.total()

    def doubt(self, text: str, row: str = "") -> None:
        """Record another plausible reading, once however many files have it."""
        self.doubts.setdefault(text, row)

    def told(self, totals: str) -> str:
        """Return the report: a line on the layout, one of counts, and any reasons."""
        lines = [
            "; ".join(filter(None, (f"Read as {self._layout}", self.example))),
            f"{counted(self.rows, 'row')} read, {self.dropped.total():,} dropped, {totals}",
        ]
        lines += self._remarks()
        for doubt, row in self.doubts.items():
            lines.append(f"{doubt}. Here is a row, {row}" if row else doubt)
        for key, column, value in self.unmatched:
            lines.append(f"--{key} matched no row with {value!r} in column {column}")
        if +self.dropped:
            lines.append(f"Rows dropped: {_reasons(self.dropped)}")
        if self.first_bad:
            lines.append(f"The first bad row: {self.first_bad[-1]}")
        if set(+self.skipped) - {"header"}:
            lines.append(f"Skipped: {self._skipped_lines}")
        return "\n".join(lines)

    def facts(self) -> dict[str, int | str]:
        """Return the same facts for summary.csv. Users commit it, so their keys are left out."""
        facts: dict[str, int | str] = {
            "rows_read": self.rows,
            "rows_dropped": self.dropped.total(),
            "read_as": self._layout,
            "files_read": len(self.files),
        }
        unmatched = (
            f"A value of `{key}` matched no row in column {column}"
            for key, column, _ in self.unmatched
        )
        cautions = [f"{text}." for text in (*dict.fromkeys(unmatched), *self.doubts)]
        reasons = {
            "files_joined": self._joined,
            "why_dropped": _reasons(self.dropped),
            "lines_skipped": self._skipped_lines,
            "note": " ".join([*(f"{text}." for text in self._remarks()), *cautions]),
            "cautions": " ".join(cautions),  # the part of the note that Python warns of
        }
        return facts | {name: text for name, text in reasons.items() if text}

    @property
    def _layout(self) -> str:
        ways = list(self.layouts)
        more = f"; and in {counted(len(ways) - 3, 'more way')}" if len(ways) > 3 else ""
        return "; ".join(filter(None, ["; then as ".join(ways[:3]) + more, self.direction]))

    @property
    def _joined(self) -> str:
        return ", and some ".join(self.joins) if len(self.files) > 1 else ""

    @property
    def _skipped_lines(self) -> str:
        return ", ".join(
            f"{counted(count, 'line')} {_PLACES[reason]}"
            if reason in _PLACES
            else counted(count, f"{reason} line")
            for reason, count in sorted((+self.skipped).items())
        )

    def _remarks(self) -> list[str]:
        """Say what was made of the files' order, and of the rows' times and sizes."""
        remarks = []
        if self._joined:
            names = f": {first_few(self.files, 5)}" if IN_TURN in self.joins else ""
            remarks.append(f"{len(self.files):,} files, {self._joined}{names}")
        if self.times:
            remarks.append(f"Times run from {self.times[0][1]} to {self.times[1][1]}")
        if self.out_of_order:
            remarks.append(f"Sorted by time, with {counted(self.out_of_order, 'row')} out of order")
        if self.unreadable_times:
            rows = counted(self.unreadable_times, "row")
            remarks.append(f"Kept in file order: {rows} whose time cannot be read")
        for column, count in (+self.never_sized).items():
            requests = counted(count, "request")
            remarks.append(f"Column {column} never gives a size for the objects of {requests}")
        return remarks


def _reasons(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in sorted((+counts).items()))
