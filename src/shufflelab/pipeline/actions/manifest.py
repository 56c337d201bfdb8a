"""Write down what was built, and from what."""

import json
from pathlib import Path

from shufflelab.files import checksum
from shufflelab.pipeline import ownership
from shufflelab.pipeline.layout import FIGURES, MANIFEST
from shufflelab.pipeline.stamps import Step


def make(step: Step, _threads: int) -> dict[Path, bytes]:
    """Add each artifact's checksum to what the pipeline knows of it."""
    made = step.given["artifacts"]
    artifacts = {path: {"sha256": checksum(Path(path)), **source} for path, source in made.items()}
    # A removed workload's files stay on disk, and stay ours should it come back.
    earlier = {
        path: known
        for path, known in sorted(ownership.written().items())
        if path not in made and Path(path).parent.parent == FIGURES and Path(path).is_file()
    }
    left_over = {p: found for p, known in earlier.items() if (found := checksum(Path(p))) in known}
    manifest = step.given["heading"] | {"artifacts": artifacts, "left_over": left_over}
    return {MANIFEST: (json.dumps(manifest, indent=1, ensure_ascii=False) + "\n").encode()}
