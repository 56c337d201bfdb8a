"""Read the config. `_shufflelab` then gives each rule its files and params: see pipeline/rules.py.

Every global name here starts with _, so that a Snakefile that includes ours keeps its own.
"""

from shufflelab.base.garbage import collect_seldom as _collect_seldom
from shufflelab.pipeline.interrupts import stop_quietly as _stop_quietly

_collect_seldom()
_stop_quietly()

from shufflelab.pipeline.console import Console as _Console
from shufflelab.pipeline.layout import workflow_root as _workflow_root
from shufflelab.pipeline.named_targets import NamedTargets as _NamedTargets
from shufflelab.pipeline.rules import Rules as _Rules
from shufflelab.pipeline.snakemake_internals import Snakemake as _Snakemake

_shufflelab = _Rules(_Snakemake(workflow, logger))
_shufflelab_console = _Console(_shufflelab)
_shufflelab_targets = _NamedTargets(_shufflelab)
