# %% [markdown]
# # Two talks of 2015, replicated
#
# - *Coded MapReduce*, by Li, Maddah-Ali and Avestimehr, says that a cluster can trade computing for
#   traffic. Process each piece of the input twice, and the servers need exchange less than half as
#   much. Process it more often, and the traffic keeps falling.
# - *Modeling Randomized Data Streams*, by Ahmed and Loguinov, says that how often each key occurs
#   in a stream is enough to predict a cache's misses, a sort's disk traffic and a web crawler's
#   queue, provided that the order is random.
#
# Are they right? We simulate each mechanism on synthetic data, with code that knows nothing of the
# formulas, and compare every formula with what happened. This page has what we found. Three more
# notebooks explain each topic, starting from small examples:
# [Coded MapReduce](coded_mapreduce.ipynb), [streams](streams.ipynb) and [crawls](crawls.ipynb).

# %%
# Load this build's tables. Run this cell first, unless you only run “Try it” cells.
from shufflelab.report.overview import Overview

report = Overview("../figures")
report.show_statuses()

# %% [markdown]
# Each *statement* of a talk gets a *status*, from our tests of the formulas (*claims*) behind it.
# *Replicated* means that every test holds on data of the kind that the talk assumes, with one
# exception: the second talk assumes graphs with no duplicate links, and we report those apart, as
# one statement. *Conditional* means that it fails on some workload, for a cause that we know. *Not
# checkable* means that it rests on something that we do not have: we worked from transcripts of the
# slides, which lost their pictures and some formulas, and not from the full papers. Anything
# *undecided* needs a longer simulation.
#
# Names such as `zipf` or `hubs` are *workloads*: the streams, graphs and jobs that we simulated.
# They are listed under “[What was run](#What-was-run)”. In most pictures, lines are formulas and
# markers are measurements.
#
# <!-- contents -->

# %% [markdown] tags=["optional"]
# ## Your formulas
#
# These are the `models` of your config. They do not count for or against the talks.

# %%
report.show_formulas()

# %% [markdown] tags=["optional"]
# ## Coded MapReduce
#
# A job's input is cut into $N$ *subfiles*, which $K$ servers process, or *map*. The servers then
# exchange the results in the *shuffle phase*, whose traffic is the *load*. Each subfile is handed
# to $p$ servers, and mapped by the first $r$ of them to finish. With $p > r$, that is a *race*. A
# coded packet joins several parts into one, and shorter parts are *padded* to equal length.

# %%
report.show_findings("coded_mapreduce")

# %% [markdown] tags=["optional"]
# ## Streams: caches and sorts
#
# A stream has $T$ items, each with one of $n$ keys, and $t$ counts the items that have passed. An
# *LRU* cache makes room by dropping the key that was used least recently. A sort *spills* to disk
# what its memory cannot hold, in sorted *runs*. The formulas assume many keys in random order, so
# we shuffle each stream.

# %%
report.show_findings("streams")
report.show_talk_scale()

# %% [markdown] tags=["optional"]
# ## Crawls
#
# A crawler follows the $T$ links of a graph of $n$ nodes, or pages. A node's *in-degree* $I$ and
# *out-degree* $O$ count the links to it and from it, and a *hub* has very many. Nodes that are
# found but not yet crawled wait in a queue, the *frontier*. *BFS* takes the oldest of them next,
# and *FRN* a random one.
#
# The talk speaks of a *simple* graph, which has no duplicate links. But its formulas assume that
# links are placed at random, which lets some repeat. So we test both kinds.

# %%
report.show_findings("crawls")

# %% [markdown] tags=["optional"]
# ## Beyond the talks
#
# These statements are our own, and are not counted among those of the talks.

# %%
report.show_our_findings()

# %%
report.show_other_subjects()

# %% [markdown]
# ## What was run
#
# The workloads are set in `config.yaml`. Add your own there, or a *sweep* of one setting, or a
# *comparison* of several workloads, and the next build puts it on these pages. Below, `zipf`,
# `poisson` and so on are distributions of degrees or frequencies.

# %%
report.show_workloads()

# %% [markdown]
# ## How a formula is judged
#
# A statement rests on one or more *claims*, such as “Theorem 3 predicts the miss ratio”. Each claim
# gets a *verdict* on each workload. Its **error** is the gap between formula and simulation at the
# worst point of the curve. The simulation is repeated in random *trials*, so the error comes with a
# 95% interval, corrected for comparing many points. The claim **holds** if that whole interval is
# within a tolerance, and **fails** if all of it is outside. Otherwise it is **inconclusive**, and
# usually more trials would tell. A recorded trace cannot be repeated, so a claim fails on it only
# if the error is also larger than chance would make it in a random order.

# %%
report.show_tolerances()

# %% [markdown]
# ### Try it
#
# Can this rule tell a good formula from a plausible one? Each of 1,000 keys occurs 5 times. What
# share of the keys has turned up after a share `x` of the stream? Write a guess of your own.
#
# To run any such cell, paste it into Python, or open these pages live: install the extra `lab` (in
# a clone, `pip install -e '.[lab]'`) and run
# `jupyter lab --notebook-dir . notebooks/overview.ipynb`.

# %% tags=["try", "standalone"]
from math import exp

import shufflelab

law = {"law": "constant", "mean": 5}
flat = shufflelab.stream(keys=1000, frequency=law, trials=50)
guesses = {
    "independent draws": lambda x: 1 - exp(-5 * x),
    "the talk's": lambda x: 1 - (1 - x) ** 5,
}
for name, guess in guesses.items():
    found = flat.judge("seen", "seen", guess, tolerance=0.01)
    print(f"{name}: {found.verdict}, off by {found.error:.3f}")

# %% [markdown]
# ## Every verdict
#
# One cause can make many claims fail, so the statements above are the fairer summary. Here is each
# cause once, with the number of failures that it explains. The two lists below open to show every
# claim's numbers, which are also in [claims.csv](../figures/claims.csv).

# %%
report.show_checks()
