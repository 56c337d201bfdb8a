# %% [markdown]
# # Streams: caches and sorts
#
# [Overview](overview.ipynb) · [Coded MapReduce](coded_mapreduce.ipynb) · Streams ·
# [Crawls](crawls.ipynb)
#
# *After the first half of “Modeling Randomized Data Streams in Caching, Data Processing, and
# Crawling Applications”, by Ahmed and Loguinov, INFOCOM 2015.*
#
# A **stream** is a sequence of $T$ items, each with one of $n$ keys: requests for pages, say, or
# the words of a book. A key's **frequency** $I$ is the number of times that it occurs. Suppose that
# the items are **shuffled**: they come in a random order, with every order equally likely. Then the
# frequencies are all there is to know. How much do they tell us?
#
# <!-- contents -->
#
# These are the streams that we test on. A distribution sets the frequencies: with `constant` all
# keys are alike, while with `zipf` and `pareto` a few are very popular. Each *trial* puts the items
# in a new random order. In the figures, lines are formulas and hollow markers are means over the
# trials. Under each figure stands the formula's worst *error*, and the *tolerance* that we allow
# it.

# %%
# Load this build's tables. Run this cell first, unless you only run “Try it” cells.
from shufflelab.report.formulas import show_formulas
from shufflelab.report.locality import show_breaking_window, window_sweeps
from shufflelab.report.own_data import own_data, show_miss_ratio_gaps, show_workloads
from shufflelab.report.pictures import show
from shufflelab.report.results import Results
from shufflelab.report.studies import show_sweeps

results = Results("../figures")
streams = results.of_kind("stream")
bursty = [stream for stream in streams if stream.facts.own_order == "bursts"]
policies = {"fifo", "random", "sieve", "s3fifo"}
evicting = [stream for stream in streams if policies & set(stream.table("lru_size").series)]
apart = results.apart("stream", lambda one: one in (*bursty, *evicting) and not one.facts.is_file)
views = results.views("stream", apart)
facts = {"items": "items T", "keys": "keys n", "top_frequency": "largest I", "trials": "trials"}
show_workloads(streams, "streams", **facts)

# %% [markdown]
# ## Theorems 1 and 2: how many keys have we seen?
#
# Shuffle `a a b c`, and stop half way. Each item has a chance of 1/2 of being in the first half. So
# `b` and `c` have each been seen with chance 1/2, and `a` with chance 3/4: 1.75 keys in all. (The
# exact mean over all orders is 1.83. We treated the items as independent, which is a visible error
# only in a stream this short.)
#
# In general, after $t$ items the share $ε = t/T$ of the stream has passed, and a key is still
# unseen with chance $(1 - ε)^I$. Write $E[…]$ for an average over the keys. **Theorem 2** gives the
# number of keys seen, $f(t)$:
#
# $$f(t) = n \, E\left[1 - (1 - \varepsilon)^I\right]$$

# %%
show("seen", views)

# %% [markdown]
# The slope of that curve is the chance $p(t)$ that the next item has a new key. That is **Theorem
# 1**. The transcript lost its formula, which we recover from Theorem 3:
#
# $$p(t) = \frac{E\left[I (1 - \varepsilon)^{I - 1}\right]}{E[I]}$$

# %%
show("uniqueness", views)

# %% [markdown]
# Where a few keys are very popular, that chance drops at once, as they are used up. It then falls
# slowly, since rare keys keep turning up to the very end. So streams with the same mean frequency
# can behave quite differently.
#
# ### Try it
#
# The `exponent` sets how unequal the keys are. Try 0.2, and then 1.2. With only 200 keys, does the
# formula still fit?

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.8, "mean": 10}
stream = shufflelab.stream(keys=200, frequency=law)
ax = stream.plot("seen", trials=20)

# %% [markdown]
# ## Theorem 3: how often does a cache miss?
#
# An **LRU** cache stores $C$ keys, and makes room by dropping the one least recently used. It fills
# at the time $τ$ when $f(τ) = C$. Until then it misses only new keys. From then on it contains the
# keys of about the last $τ$ items, and in a random order any stretch of $τ$ items looks like the
# first. So the chance of a miss stops falling. That is **Theorem 3**:
#
# $$\text{miss rate at } t = p(\min(t, \tau))$$
#
# Say that every key occurs twice, so that $p = 1 - ε$. Half way through, three quarters of the keys
# have been seen. A cache of that size fills just then, and misses half the time ever after.

# %%
show("lru_time", results.close_ups("stream", "lru", apart))

# %% [markdown]
# Each curve follows $p(t)$ down until its cache is full, and then runs level.
#
# Add up the $C$ misses that fill the cache and those that come after, and you have the share of the
# whole run that misses. In the example where every key occurs twice, the misses that fill the cache
# are 3/8 of all requests. Half of the second half misses too, which adds 1/4, for a total of 5/8.
#
# $$\text{miss ratio} = \frac{C + (T - \tau) \, p(\tau)}{T}$$

# %%
show("lru_size", views)
show("lru_bytes", views)

# %% [markdown]
# ### Try it
#
# Cache research mostly uses *Che's approximation*, which treats requests as independent draws that
# never end. It lets a large cache miss nothing, while a real run must miss each key once. Raise the
# `mean` to 100, so that first requests are rare: do the two agree?

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.8, "mean": 5}
stream = shufflelab.stream(keys=1000, frequency=law)
ax = stream.plot("lru_size", trials=10)

# %% [markdown]
# ## Theorem 4: how much does a sort spill?
#
# MapReduce sorts its items, here key-value *pairs*, in a buffer with room for $m$ of them. When the
# buffer is full, it combines the pairs with equal keys and writes them to disk as a **run**. So a
# run has $f(m)$ pairs. There are $⌈T/m⌉$ runs, rounding up, and **Theorem 4** gives their total,
# the **spill**:
#
# $$L = \lceil T/m \rceil \, f(m)$$
#
# Take 1,000 keys that occur twice each, and a buffer of 1,000 pairs. Each of the two runs has 750
# keys, so $L = 1500$. The talk argues against the usual guess, a *linear ratio*: that each run
# shrinks as the whole stream does, to $n/T$ of its size. That would give 1,000.
#
# **The last run is usually shorter than the others, but Theorem 4 counts it as full.** That is
# exact when $m$ divides $T$, and matters little when there are many runs. With a buffer of 1,500
# pairs, our small case has one full run and one of 500 pairs, and spills 1,375 where the formula
# says 1,875. The figure shows that gap, but we do not count it in the error that we report below
# it. Our refinement counts the $u$ pairs that are left over at their own length:
#
# $$L = \lfloor T/m \rfloor \, f(m) + f(u)$$

# %%
show("spill", results.close_ups("stream", "disk", apart))

# %% [markdown]
# The disk reads the input, writes the runs, reads them back and writes one pair for each key. If a
# pair takes $b$ bytes for its key and value together, the disk I/O is
#
# $$W = b \, (T + n + 2L)$$
#
# One slide gives $L$ in bytes. We take it in pairs, since $W$ would otherwise count the bytes
# twice. A pair is 16 bytes here, unless a stream sets `pair_bytes`. The lines use our refinement.
#
# This assumes that one merge takes all the runs. If a stream sets `merge_factor`, the most runs
# that one merge can take, the figure also counts the runs that each further pass rewrites.

# %%
show("disk_io", views)

# %% [markdown]
# How far off is each formula for the spill? Theorem 4's worst case is a last run that is nearly
# empty, so here are such buffers, for 10,000 keys that occur 10 times each.

# %% tags=["standalone"]
import shufflelab
from shufflelab.report.text import table

buffers = {2040: "49 full runs", 49_000: "2 full runs", 99_000: "1 full run"}
flat = shufflelab.stream(
    keys=10_000, frequency={"law": "constant", "mean": 10}, buffer_sizes=[*buffers]
)
spill = flat.table("spill", trials=5).set_index(["series", "source", "x"]).value.sort_index()
formulas = {"Theorem 4": "as_transcribed", "ours": "spill", "linear ratio": "linear_ratio"}
errors = {
    name: {
        f"{m:,} ({runs})": abs(spill[series, "model", m] / spill["spill", "simulated", m] - 1)
        for m, runs in buffers.items()
    }
    for name, series in formulas.items()
}
table(errors, number="{:.1%}", corner="error, at a buffer of")

# %% [markdown]
# The talk is right to reject the linear ratio. A small buffer seldom contains the same key twice,
# so it combines far less than the whole stream would.
#
# ### Try it
#
# Here are all three formulas. Theorem 4's curve has two faint bumps, at buffers of 3,000 and 7,000,
# where it counts a partial last run as full. Set the `mean` to 1, so that no key repeats: which
# formula is right now?

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "constant", "mean": 10}
stream = shufflelab.stream(keys=1000, frequency=law, pair_bytes=16)
ax = stream.plot("disk_io", trials=10)

# %% [markdown]
# ## Real traces: is a trace in random order?
#
# Seldom. In a **trace**, a record of real requests, a key just used tends to be used again soon.
# Compare `a a b b c c` with `a b c a b c`. The frequencies are the same, yet a cache of one key
# misses half of the first and all of the second. The theorems assume a random order, and cannot
# tell the two apart.
#
# The talk tests them on two web graphs of billions of links, which we do not have.

# %% tags=["standalone"]
from shufflelab.report.own_data import show_talk_scale

show_talk_scale()

# %% [markdown]
# For real data we turn to public traces, and ask two questions. Does Theorem 3 hold once the trace
# is shuffled (hollow markers)? And does it fit the trace as recorded (filled markers)?
#
# Where it does not, the remedy is small. Measure $f(t)$ on the trace itself, as the mean number of
# distinct keys among $t$ requests in a row, and give that to the theorem. This *locality-aware
# model* is our addition.

# %% tags=["standalone"]
from shufflelab.report.own_data import show_miss_ratio_gaps
from shufflelab.report.pictures import show
from shufflelab.report.results import real_data
from shufflelab.report.text import say

traces = real_data("stream")
say(
    "`disk` is the blocks of a virtual disk (CloudPhysics, from libCacheSim). `sprite` is the "
    "Sprite file system (Jiang and Zhang's LIRS set, from Caffeine). `alice` is the words of "
    "Lewis Carroll's *Alice in Wonderland* (Project Gutenberg). To rebuild their tables, run "
    "`shufflelab build benchmarks/real_traces/config.yaml` in a clone."
)
show("lru_size", traces, ["lru", "locality"])
show_miss_ratio_gaps(traces)

# %% [markdown] tags=["optional"]
# ### Your own trace
#
# For a trace in your config, the answers are always those of its recorded order.

# %%
own = [stream for stream in streams if stream not in apart]
own_data(own)
show_miss_ratio_gaps(own)

# %% [markdown]
# ### Try it
#
# Make a shuffled stream bursty, by asking for each key twice in a row. Theorem 3 sees only that the
# frequencies have doubled. Compare the measured `miss_ratio` with the theorem's `model_miss_ratio`,
# and with ours. Then set `burst` to 1.

# %% tags=["try", "standalone"]
import shufflelab

burst = 2
law = {"law": "zipf", "exponent": 0.8, "mean": 10}
keys = shufflelab.stream(keys=1000, frequency=law).generate()
curve = shufflelab.lru_curve(keys.repeat(burst), [10, 100, 500], models=True)
curve.set_index("size").filter(like="ratio").T.round(3)

# %% [markdown]
# ## Beyond the talk: how little locality breaks Theorem 3?
#
# A real trace has just one amount of locality. To turn it up and down, we cut each key's requests
# into **bursts** of at most $b$, by default 16. A burst starts at a random time, and is spread over
# a **window**, a share $w$ of the stream. The frequencies stay exactly as they were, so Theorem 3
# predicts the same misses whatever $w$ is. With $w = 1$ the order is wholly random.
#
# Only $f(t)$ needs to change. Let $g(k)$ be the chance that a burst of $k$ requests has none among
# $t$ items in a row. A key with $j$ full bursts and $u$ requests left over is unseen if all its
# bursts are, so
#
# $$f(t) = n \, E\left[1 - g(b)^j \, g(u)\right]$$
#
# This is our *model of bursts*. Like the locality-aware model, it leaves Theorems 3 and 4 as they
# are, but it needs no trace to measure. It needs many keys to be active at once: $n × w$ should be
# at least 100.

# %%
of_windows = window_sweeps(results)
for sweep in of_windows:
    show_breaking_window(sweep)
unswept = [stream for stream in bursty if stream.name not in (s.facts.of for s in of_windows)]
show("lru_size", unswept, ["lru", "locality", "bursts"], "miss ratio")

# %% [markdown]
# ### Try it
#
# Widen the `window` until the filled markers meet Theorem 3's line. Then put it back, and try a
# `burst` of 2.

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.8, "mean": 10}
bursts = {"window": 0.2, "burst": 16}
stream = shufflelab.stream(keys=1000, frequency=law, locality=bursts)
ax = stream.plot("lru_size", series=["lru", "bursts"], trials=10)

# %% [markdown]
# ## Beyond the talk: what if the cache is FIFO?
#
# A first-in, first-out (**FIFO**) cache drops its oldest key, however recently that was used. The
# talk has no formula for it, but the frequencies are still enough. Every key stays for about the
# same time, a share $θ$ of the stream. Each miss is followed by one such stay, during which
# the key's requests are hits. Cut a key's first $j$ stays out of the stream, and the share $1 - jθ$
# is left. The key misses more than $j$ times if more than $j$ of its $I$ requests fall in that
# share. Adding those chances over $j$ gives its expected misses:
#
# $$\text{misses} = n \sum_{j} E[P(\text{Binomial}(I, 1 - j\theta) > j)]$$
#
# We choose $θ$ so that the cache is full on average. A cache that drops a *random* key has a
# formula of the same kind, in which every key leaves at one rate.
#
# **In a random order, FIFO and random eviction miss almost equally often,** so their curves lie on
# top of each other. Neither looks at which keys get hits. LRU does, and gains where some keys are
# more popular than others.

# %%
show("lru_size", evicting, ["lru", "fifo", "random", "sieve", "s3fifo", "optimal"], "FIFO|Random")

# %% [markdown]
# ### Try it
#
# SIEVE and S3-FIFO are newer policies, which favour keys that have had a hit. They are only
# simulated. With equal frequencies there is nothing to learn from a hit. Set the `exponent` to 0:
# is FIFO still the worst?

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 1.0, "mean": 10}
policies = ["fifo", "sieve", "s3fifo"]
stream = shufflelab.stream(keys=1000, frequency=law, policies=policies)
ax = stream.plot("lru_size", series=["lru", *policies], trials=10)

# %% [markdown] tags=["optional"]
# ## Your formulas
#
# These are the `models` of your config. They do not count for or against the talk.

# %%
show_formulas(results, "stream")

# %% [markdown] tags=["optional"]
# ## Sweeps: what if one setting changes?
#
# A *sweep* runs one stream again for each value of a setting, and follows the miss ratio and the
# spill across them.

# %%
show_sweeps([sweep for sweep in results.sweeps("stream") if sweep not in of_windows])

# %% [markdown]
# ## What to take away
#
# - One curve, the keys seen $f(t)$, gives both a cache's misses and a sort's spill.
# - For a shuffled stream, the keys' frequencies give that curve.
# - A little locality spoils it. Measure the curve itself, and the same formulas come close.
#
# Next: [Crawls](crawls.ipynb).
