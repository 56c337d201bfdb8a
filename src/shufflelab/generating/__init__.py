"""Write one trial's very stream or graph, in the format that the file's name tells."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from shufflelab import outputs
from shufflelab.config.graph import GraphConfig
from shufflelab.config.stream import StreamConfig
from shufflelab.crawl import measure as crawls
from shufflelab.errors import InputError
from shufflelab.generating import graphs, streams
from shufflelab.readers.files.compression import zstd
from shufflelab.readers.options import Format, GraphOptions, TraceOptions
from shufflelab.streams import measure as shuffles
from shufflelab.trials import Trials

# Quick levels, since shuffled numbers gain little from more. gzip would store a name and a date.
_COMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 1, file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=0),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".zst": partial(zstd.ZstdFile, mode="wb"),
}


def generate(
    workload: object, trials: Trials, trial: int, path: Path, inputs: Sequence[Path] = ()
) -> None:
    """Write the whole file or none, and never onto one of the config's `inputs`."""
    check(workload, trials, trial)
    outputs.check(path, inputs)
    if isinstance(workload, StreamConfig):
        write = streams.WRITERS[_format(path, TraceOptions.FORMATS, streams.WRITERS)]
        keys, items = workload.size
        data: Any = streams.Keys(
            keys, items, shuffles.generate(workload, trials, trial), path.parent
        )
    else:
        assert isinstance(workload, GraphConfig)
        write = graphs.WRITERS[_format(path, GraphOptions.FORMATS, graphs.WRITERS)]
        nodes, links = crawls.generate(workload, trials, trial)
        count = workload.size[1]
        if workload.generator:  # Its size is known only now, and it is held whole anyway.
            pieces = list(links)
            count, links = sum(len(targets) for _, targets in pieces), iter(pieces)
        data = graphs.Links(nodes, count, links)
    compressed = _COMPRESSORS.get(path.suffix.lower(), nullcontext)
    with (
        outputs.writing(path, inputs) as scratch,
        scratch.open("wb") as file,
        compressed(file) as out,
    ):
        write(data, out)


def check(workload: object, trials: Trials, trial: int) -> None:
    """Refuse a workload that generates nothing, or a trial that it does not have."""
    if not isinstance(workload, StreamConfig | GraphConfig) or workload.is_file:
        raise InputError(
            f"{trials.workload} is not a generated stream or graph, so there is nothing to write"
        )
    if not 0 <= trial < trials.count:
        raise InputError(
            f"{trials.workload} has the trials 0 to {trials.count - 1}, and no trial {trial}; "
            "choose one of those, or raise trials"
        )


def _format(path: Path, formats: Mapping[str, Format], written: Iterable[str]) -> str:
    plain = path.with_suffix("") if path.suffix.lower() in _COMPRESSORS else path
    for name in written:
        if plain.suffix.lower() in formats[name].extensions:
            return name
    choices = ", ".join(formats[name].extensions[0] for name in written)
    raise InputError(
        f"{path}: its extension names no format that is written; end it in one of {choices}, "
        f"and then in any of {', '.join(_COMPRESSORS)}"
    )
