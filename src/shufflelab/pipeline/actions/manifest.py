"""Write down what was built, and from what."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from shufflelab.base.named_files import files_at
from shufflelab.pipeline.layout import FIGURES, INDEX, NOTEBOOKS
from shufflelab.pipeline.ownership import checksum, is_ours, latest, written


def make(heading: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Add each artifact's checksum to what the workflow knows."""
    # As its job left it: a file that was edited since must not pass for ours.
    left = latest()
    made = {str(p): {"sha256": left.get(str(p)) or checksum(p), **_origin(p)} for p in job.input}
    points = (point for sweep in heading["sweeps"].values() for point in sweep["points"])
    for workload in (*heading["workloads"].values(), *points):
        workload["inputs"] = [entry for data in workload["inputs"] for entry in _as_made(data)]
    # A removed workload's files stay on disk, and stay ours should it come back. So does a page.
    earlier = sorted(filter(_can_be_left_over, written().keys() - made))
    left_over = {p: checksum(Path(p)) for p in earlier if is_ours(Path(p))}
    whole = heading | {"artifacts": made, "left_over": left_over}
    return {"manifest.json": f"{json.dumps(whole, indent=1, ensure_ascii=False)}\n".encode()}


def _can_be_left_over(path: str) -> bool:
    return Path(path).parent.parent == FIGURES or Path(path).parent == NOTEBOOKS


def _as_made(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Describe an input that a rule makes, which was not there when the build was planned."""
    if "made" not in data:
        return [data]
    parts = files_at(Path(data["made"]), Path.cwd())
    return [{"name": part.name, "sha256": checksum(part)} for part in parts]


def _origin(path: Path) -> dict[str, str]:
    if path.parent == NOTEBOOKS:
        return {"step": "notebook", "of": path.stem}
    if path.parent == FIGURES:
        return {"step": "index" if path == INDEX else "judge", "of": "all"}
    return {"step": "tabulate" if path.suffix == ".csv" else "plot", "of": path.parent.name}
