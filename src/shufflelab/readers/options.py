"""How a file is to be read. Standard library only: the config and --help import this.

A field has the name of its flag and of its config key.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import ClassVar, NamedTuple, Self, TypeVar

from shufflelab.base.errors import InputError
from shufflelab.base.units import split_commas

Name = TypeVar("Name", str, Path)
SPACES = " "
"""As a delimiter: any run of spaces and tabs."""
_SPELLED = {"\\t": "\t", "tab": "\t", "space": SPACES, "whitespace": SPACES}
_TABLE_SYSTEMS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}
_ROWS = ("column", "where", "skip_bad_rows")
_DELIMITED = (*_ROWS, "encoding", "header", "delimiter", "quote", "comments")


class Format(NamedTuple):
    """The extensions that tell a format, and the settings that mean something in it."""

    extensions: tuple[str, ...]
    settings: tuple[str, ...] = ()


_TABLES = {
    "csv": Format((".csv",), _DELIMITED),
    "tsv": Format((".tsv", ".tab"), _DELIMITED),
    "access": Format((), (*_ROWS, "encoding")),
    "w3c": Format((), (*_ROWS, "encoding", "quote")),
    "jsonl": Format((".jsonl", ".ndjson", ".jl", ".json"), (*_ROWS, "encoding")),
    "parquet": Format((".parquet", ".parq", ".pq"), _ROWS),
    "npy": Format((".npy",), _ROWS),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """How a file is laid out. A column is a name, or a number from 1."""

    FORMATS: ClassVar[Mapping[str, Format]] = {"csv": _TABLES["csv"]}
    """The first takes every other extension."""

    format: str | None = None
    column: tuple[str, ...] = ()
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values to keep in each column; or, if its name ends in "!", to drop. * is any text."""
    header: bool | None = None
    delimiter: str | None = None
    quote: str | None = None
    comments: bool | None = None
    encoding: str | None = None
    skip_bad_rows: bool = False

    @classmethod
    def of(cls, settings: object) -> Self:
        """Take each setting from the attribute of its name."""
        return cls(**{f.name: getattr(settings, f.name) for f in fields(cls)})

    @property
    def non_default(self) -> list[str]:
        """The settings that are not at their defaults."""
        return [k for k, usual in vars(type(self)()).items() if getattr(self, k) != usual]

    @property
    def named_columns(self) -> tuple[str, ...]:
        """Every column that these options mention."""
        return (*self.column, *(name.removesuffix("!") for name in self.where))

    @property
    def separator(self) -> str | None:
        """`delimiter`, as a character."""
        return self.delimiter and _SPELLED.get(self.delimiter.lower(), self.delimiter)

    def format_of(self, path: Path) -> str:
        """Return the format set, or else the one that the extension implies."""
        # The last known extension decides, as in log.csv.1.gz or w1.oracleGeneral.bin.zst.
        suffixes = [suffix.lower() for suffix in reversed(Path(path).suffixes)]
        names = (n for s in suffixes for n, kind in self.FORMATS.items() if s in kind.extensions)
        return self.format or next(names, next(iter(self.FORMATS)))

    def check(self, paths: Iterable[Path]) -> None:
        """Refuse a setting that is wrong, or that would have no effect on these files."""
        if self.format not in (None, *self.FORMATS):
            choices = ", ".join(self.FORMATS)
            raise InputError(
                f"{self.format!r} is not a format; set {setting('format')} to one of {choices}"
            )
        if self.separator is not None and not re.fullmatch(
            r"[\x01-\t\x0b\x0c\x0e-!#-\x7f]", self.separator
        ):
            raise InputError(
                f"{self.delimiter!r} cannot separate columns; "
                f"set {setting('delimiter')} to one ASCII character, 'tab' or 'space'"
            )
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f"{self.encoding!r} is not an encoding; "
                f"set {setting('encoding')} to one such as cp1252"
            ) from None
        formats = sorted({self.format_of(path) for path in paths})
        used = {name for chosen in formats for name in self.FORMATS[chosen].settings}
        if unused := [name for name in self.non_default if name in _DELIMITED and name not in used]:
            raise InputError(
                f"{setting(unused[0])} does not apply to the format {formats[0]}; leave it out"
            )


@dataclass(frozen=True, kw_only=True)
class TraceOptions(Options):
    """Where a trace's requests are."""

    FORMATS: ClassVar[Mapping[str, Format]] = {
        "lines": Format((".txt",), _DELIMITED),
        **_TABLES,
        "oracle": Format((".oraclegeneral", ".oracle"), _ROWS),
        "words": Format((), ("where", "encoding")),
    }

    size_column: tuple[str, ...] = ()
    size_unit: int | None = None
    count_column: str | None = None
    offset_column: str | None = None
    offset_unit: int | None = None
    block_size: int | None = None
    status_column: str | None = None
    time_column: tuple[str, ...] = ()
    fill: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Picks the rows that put their key in a cache and are not requests, as `where` picks rows."""

    @property
    def named_columns(self) -> tuple[str, ...]:
        """Every column that these options mention."""
        single = filter(None, (self.count_column, self.offset_column, self.status_column))
        filling = (name.removesuffix("!") for name in self.fill)
        return (*super().named_columns, *self.size_column, *single, *self.time_column, *filling)

    @property
    def names_sizes(self) -> bool:
        """Whether the user named the column of the requests' sizes. A range's length is not one."""
        return bool(self.size_column and not self.offset_column)

    def check(self, paths: Iterable[Path]) -> None:
        """Also refuse a setting that lacks its partner."""
        super().check(paths)
        for name, needed in (
            ("offset_column", "block_size"),
            ("offset_column", "size_column"),
            ("block_size", "offset_column"),
            ("offset_unit", "offset_column"),
            ("size_unit", "size_column"),
            ("status_column", "size_column"),
        ):
            if getattr(self, name) and not getattr(self, needed):
                raise InputError(f"{setting(name)} needs {setting(needed)}")
        if self.status_column and self.offset_column:
            raise InputError(f"a block's size is fixed, so leave out {setting('status_column')}")


@dataclass(frozen=True, kw_only=True)
class GraphOptions(Options):
    """Where a graph's links are. `column` holds the source and the target."""

    FORMATS: ClassVar[Mapping[str, Format]] = {
        "edges": Format((".txt", ".edges"), _DELIMITED),
        **_TABLES,
        "adjlist": Format((".adjlist",), ("encoding", "delimiter", "comments")),
        "mtx": Format((".mtx", ".mm"), ("encoding",)),
        "graphml": Format((".graphml", ".graphmlz", ".xml")),
        "gexf": Format((".gexf",)),
        "gml": Format((".gml",), ("encoding",)),
        "pajek": Format((".net", ".pajek"), ("encoding",)),
    }

    undirected: bool | None = None


def carries_sizes(paths: Iterable[Path], options: TraceOptions) -> bool:
    """Tell, without opening a file, whether every request will have a size."""
    return bool(options.size_column) or {options.format_of(p) for p in paths} == {"oracle"}


def files_in(path: Path) -> list[Path]:
    """List a folder's Parquet parts in order, without marks like _SUCCESS. Or list one file."""
    if not path.is_dir():
        return [path]
    for mark, system in _TABLE_SYSTEMS.items():
        if any((folder / mark).is_dir() for folder in (path, *path.resolve().parents)):
            raise InputError(
                f"{path}: belongs to a {system} table, whose folder also contains deleted "
                "rows; export the table as plain Parquet"
            )
    parts = [
        part
        for part in path.rglob("*")
        if part.is_file() and not re.search(r"(^|/)[_.]", part.relative_to(path).as_posix())
    ]
    if {GraphOptions().format_of(part) for part in parts} != {"parquet"}:
        raise InputError(f"{path}: is a folder, but not a Parquet dataset; name the files in it")
    return in_natural_order(parts)


def in_natural_order(paths: Iterable[Name]) -> list[Name]:
    """Sort paths so that part-2 comes before part-10."""
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(30), str(path)))


def conditions(texts: Iterable[str], key: str = "where") -> dict[str, tuple[str, ...]]:
    """Read `where` or `fill` as it is typed.

    >>> conditions(["op=GET,LEASE", "status != 404"])
    {'op': ('GET', 'LEASE'), 'status!': ('404',)}
    """
    where: dict[str, tuple[str, ...]] = {}
    for text in texts:
        if not (match := re.fullmatch(r"\s*([^=]*[^=!<>\s])\s*(!?)=(?!=)(.*)", text)):
            raise InputError(f"{text!r} is not COLUMN=VALUE,VALUE; write op=GET,LEASE or op!=PUT")
        if (name := match[1] + match[2]) in where:
            raise InputError(f"{setting(key)} names a column twice; write op=GET,SET")
        where[name] = tuple(split_commas(match[3]) or [""])
    return where


def setting(key: str, value: str = "") -> str:
    """Name a setting for both the command line and the config.

    >>> setting("size_column"), setting("format", "csv")
    ('--size-column (size_column: in a config)', '--format csv (format: csv in a config)')
    """
    value = value and f" {value}"
    return f"--{key.replace('_', '-')}{value} ({key}:{value} in a config)"
