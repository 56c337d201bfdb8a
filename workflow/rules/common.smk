"""Read the config. `_shufflelab` then gives each rule its files and params: see pipeline/rules.py.

Every global name here starts with _, so that a Snakefile that includes ours keeps its own.
"""

from shufflelab.base.garbage import collect_seldom as _collect_seldom

_collect_seldom()

from shufflelab.pipeline.console import Console as _Console
from shufflelab.pipeline.layout import workflow_root as _workflow_root
from shufflelab.pipeline.named_targets import NamedTargets as _NamedTargets
from shufflelab.pipeline.rules import Rules as _Rules

_shufflelab = _Rules(workflow, is_included=len(workflow.included_stack) > 2)
_shufflelab_console = _Console(workflow, logger, _shufflelab)
_shufflelab_targets = _NamedTargets(workflow, logger, _shufflelab)
