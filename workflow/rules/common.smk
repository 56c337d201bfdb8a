"""Read the config. `_shufflelab` then gives each rule its files and params: see pipeline/rules.py.

Every global name here starts with _, so that a Snakefile that includes ours keeps its own.
"""

import gc as _gc

_gc.set_threshold(200_000)  # what follows makes many objects, and little garbage

from shufflelab.pipeline.console import Console as _Console
from shufflelab.pipeline.layout import workflow_root as _workflow_root
from shufflelab.pipeline.rules import Rules as _Rules

_shufflelab_console = _Console(workflow, logger)
_shufflelab = _Rules(workflow, is_included=len(workflow.included_stack) > 2)
