# %% [markdown]
# # Coded MapReduce
#
# [Overview](overview.ipynb) · Coded MapReduce · [Streams](streams.ipynb) · [Crawls](crawls.ipynb)
#
# *After the talk of that name by Li, Maddah-Ali and Avestimehr. Their paper is in the proceedings
# of Allerton 2015, pp. 964–971 (doi:10.1109/ALLERTON.2015.7447112, arXiv 1512.01625).*
#
# A MapReduce job cuts its input into $N$ **subfiles**, and spreads them over $K$ servers. To
# **map** a subfile is to compute one value from it for each of $Q$ keys. Each server then
# **reduces** its share of the keys, and for that it needs their values from every subfile. Sending
# them is the **shuffle phase**, which is often the slowest part. Can spare computing power reduce
# its traffic?

# %%
# Load this build's tables. Run this cell first, unless you only run “Try it” cells.
from shufflelab.report.formulas import show_formulas
from shufflelab.report.pictures import show
from shufflelab.report.results import Results
from shufflelab.report.studies import show_sweeps, what_it_is
from shufflelab.report.text import say, table

results = Results("../figures")
examples = results.of_kind("examples")
apart = results.apart("job", lambda job: job.has("placements"))
jobs = [job for job in results.of_kind("job") if job not in apart]
show("phases", examples)

# %% [markdown]
# We count the **load**: the values sent over one shared link. Every server hears that link, so a
# packet that serves several of them, a *multicast*, counts once.
#
# <!-- contents -->

# %% [markdown]
# ## A case small enough to do by hand
#
# Three servers count the words A, B and C in a book of six chapters. Write `b3` for the count of B
# in chapter 3, and $r$ for the number of servers that map each chapter.
#
# At $r = 1$, each server lacks its word's count for four chapters: 12 values in all. At $r = 2$ it
# lacks two: 6 in all. Now the trick. Server 1 knows `b1`, which server 2 wants, and `c3`, which
# server 3 wants. Each of those two has mapped the value that the *other* wants. So a single packet
# serves both: `b1 ⊕ c3`, the two values' exclusive or (XOR). Three such packets finish the job.

# %%
show("three_servers", examples)

# %% [markdown]
# XOR undoes itself. So a receiver XORs the packet with the value that it knows, and is left with
# the one that it wants. Here are the three packets, bit by bit, as our code sends and decodes them.

# %%
show("decoding", examples)

# %% [markdown]
# ### Try it
#
# Here are that job's loads, by formula (`model`) and simulated; `x` is $r$. Make it 4 servers,
# 4 keys and 12 subfiles, and you have the numbers of the next section.

# %% tags=["try", "standalone"]
import shufflelab

job = shufflelab.job(servers=3, keys=3, subfiles=6, assigned=2)
loads = job.table("tradeoff", trials=5)
loads = loads.query("x == 2 and series in ['uncoded', 'coded']")
loads.pivot(index="series", columns="source", values="value")

# %% [markdown]
# ## Figs 2 and 3: who should map what?
#
# Is mapping twice enough? Take four servers and twelve chapters. The obvious way gives servers 1
# and 2 the first half of the book, and servers 3 and 4 the second. Server 3 could XOR a value
# for server 1 with one for server 2. But both come from the half that neither has mapped, so
# neither could decode. Below, `(A, 11)[7]` says that A occurs 11 times in chapter 7.

# %%
show("naive_assignment", examples)

# %% [markdown]
# The talk's remedy is to cut the subfiles into equal **batches**, one for every set of $r$ servers.
# Four servers make six pairs, so each pair gets two chapters of its own.

# %%
show("batches", examples)

# %% [markdown]
# Now any three servers stand to each other as the three did above, and the same Map work needs half
# the traffic. Fig 3 adds counts where the general scheme XORs them: `(BC, 40)[3,1]` is B in chapter
# 3 plus C in chapter 1. We give our code the talk's counts, and it arrives at the talk's sums.

# %%
show("coded_assignment", examples)

# %% [markdown]
# ### Where the idea comes from
#
# The talk credits two results on cache networks. Three users each want one of the files A, B and
# C, and have stored pieces of every file beforehand: `B3` is piece 3 of B. In *coded caching*
# (Maddah-Ali and Niesen, 2014) a server sends XORs that each serve two users. In its
# *device-to-device* form (Ji, Caire and Molisch, 2014) the users send them to each other. Our first
# picture follows the slide. The transcript lost the second, so we chose the smallest case.

# %%
show("caching", examples)

# %% [markdown]
# The device-to-device picture, at the bottom, matches our word count: each file plays the role of a
# word, and each piece that of a chapter. What is new in MapReduce is that a server cannot choose
# what to keep: to map a subfile is to get its values for every key.
#
# ### Try it
#
# The talk says that handing each subfile to a *random* set of servers works too. With so few
# subfiles it costs something. Try 1,200 of them.

# %% tags=["try", "standalone"]
import shufflelab

job = shufflelab.job(servers=4, keys=4, subfiles=12, assigned=2)
ax = job.plot("tradeoff", series=["uncoded", "coded", "random"], trials=20)

# %% [markdown]
# ## The main result: r times the work, r times less traffic
#
# In general a subfile is assigned to $p$ servers, and mapped by the first $r$ of them to finish.
# With $p > r$ that is a **race**, and a slow server holds nobody up. There are $QN$ values in all,
# and a server has mapped the share $r/K$ of those that it needs. So the load $L$ is
#
# $$L_{\text{conventional}} = QN\left(1 - \frac{1}{K}\right)$$
#
# $$L_{\text{uncoded}} = QN\left(1 - \frac{r}{K}\right)$$
#
# With coding, each server in each group of $r + 1$ sends an XOR that serves the other $r$. The
# talk's theorem is that, as $N$ grows,
#
# $$L_{\text{coded}} \to \frac{QN}{r}\left(1 - \frac{r}{K}\right)$$
#
# With $K = Q = 3$, $N = 6$ and $r = 2$, these are the 12, 6 and 3 above. What of a larger job? In
# the figures, lines are formulas and markers are simulations. Under each figure stands the
# formula's worst *error*, and the *tolerance* that we allow it.

# %%
for job in jobs:
    say(
        "The job {job} has K = {servers} servers, Q = {keys} keys, N = {subfiles} subfiles and "
        "p = {assigned}. {note}".format(job=job, **job.facts.model_dump())
    )
    show("tradeoff", [job])
    limit, coded = (job.curve("tradeoff", "coded", source) for source in ("model", "simulated"))
    if 2 in coded.index and not job.facts.untested:
        say(
            f"Going from r = 1 to r = 2 cuts this job's load by **{1 - coded[2] / coded[1]:.1%}**, "
            f"and in the limit by {1 - limit[2] / limit[1]:.1%}. At this N the coded markers lie "
            f"up to {(coded / limit).max() - 1:.0%} above that limit; the next section says why."
        )
if not jobs:
    say("This config has no `jobs:`, so from here on only the “Try it” cells have figures.")

# %% [markdown]
# The saving has two parts. Repetition alone divides the load by $(K - 1)/(K - r)$, since each
# server has more at hand: the **repetition gain**. Coding divides it by a further $r$: the **coding
# gain**. That one is a limit in $N$, so it is judged on the same job with many more subfiles.

# %%
show("gains", jobs)

# %% [markdown]
# Which matters? With 3 servers and $r = 2$, each gain is 2. With 100 servers the first is 99/98,
# and the second is still 2. A gain that survives in a large cluster is the talk's point.

# %%
show("gains_by_servers", jobs)

# %% [markdown]
# ### Try it
#
# Double the servers and the keys. Which curve flattens?

# %% tags=["try", "standalone"]
import shufflelab

job = shufflelab.job(servers=6, keys=6, subfiles=600, assigned=3)
ax = job.plot("tradeoff", series=["coded", "limit", "uncoded"], trials=5)

# %% [markdown]
# ## Padding: the price of a race
#
# Why does a simulated load lie above the theorem's limit? Who wins a race is a matter of chance, so
# the parts of an XOR differ in length. XOR a part of 5 values with one of 3, and the packet is 5
# long: it delivers 8 values where it could have delivered 10. The rest is **padding**.
#
# The talk allows for padding, as a term $o(N)$ that becomes negligible as $N$ grows. We measure its
# size. The transcript lost the slide's curve, which may well have had its padding in it, and gives
# no $p$. The shipped job takes $p = 7$ from Figs 5 and 6, while the slide on batches has $p = r$.
# The figure shows that this choice is what matters.
#
# - **Equal split** is the talk's scheme, with its race. The $r$ servers that have mapped some
#   values each send an equal share of them.
# - **No race** is the same with $p = r$. If the servers share the keys equally, padding then comes
#   only from batches that differ by one subfile.
# - **Random assignment** drops the batches, which the talk also allows.
# - **Balanced split** is ours. It cuts the shares unequally, so that the parts of a packet match.
# - **Packed** also moves values into the packets of smaller groups of servers, where they take the
#   place of padding. A linear program picks which.
#
# The lines are our own model of the padding, from the distribution of a part's length.

# %%
for job in jobs:
    show("padding", [job])
    names = ("coded", "no_race", "balanced", "packed")
    equal, no_race, balanced, packed = (job.curve("padding", n, "simulated") for n in names)
    if job.facts.has_unequal_shares:
        say(job.facts.untested)
    elif len(equal) and len(packed) and equal.max() > no_race.max():
        say(
            f"Padding adds up to **{equal.max():.0f}%** to the load of {job}. Without the race it "
            f"adds at most **{no_race.max():.1f}%**. With the race, the balanced split brings it "
            f"to {balanced.max():.0f}%, and packing to **{packed.max():.1f}%**."
        )

# %% [markdown]
# None of this counts against the theorem, which speaks of the limit. It tells an engineer what to
# expect at a given size, and what to do about it.
#
# ### Try it
#
# Give the job 100 times the subfiles. By what factor does the padding fall?

# %% tags=["try", "standalone"]
import shufflelab

job = shufflelab.job(servers=6, keys=6, subfiles=120, assigned=4)
ax = job.plot("padding", series=["coded", "no_race"], trials=20)

# %% [markdown]
# ## The theorem: is the limit real?
#
# The parts of an XOR grow as $N$, but their chance differences only as $\sqrt{N}$. So a hundred
# times the subfiles should leave a tenth of the padding, whether they are assigned in batches or at
# random. We grow the job until that can be seen, and judge the theorem at the right-hand end.

# %%
for job in jobs:
    show("convergence", [job])
    say(job.facts.untested)

# %% [markdown]
# ### Try it
#
# A larger cluster has more groups of servers, so each has fewer subfiles. Try 8 servers and keys:
# how many more subfiles does the limit need?

# %% tags=["try", "standalone"]
import shufflelab

job = shufflelab.job(servers=5, keys=5, subfiles=50, assigned=3)
ax = job.plot("convergence", trials=10)

# %% [markdown]
# ## Figs 5 and 6: what does it cost in Map time?
#
# Waiting for $r$ servers takes longer than waiting for one. Fig 5 sets the load against the time to
# map one subfile, and Fig 6 against the time until the last subfile is done.
#
# **These two figures rest on an assumption of ours.** The transcript has their captions and a Map
# rate, $μ = 500$, but not their curves, nor the distribution of a Map time. We read $μ$ as subfiles
# a second, which a server shares among its $pN/K$ subfiles. Each map then takes a random,
# exponential time, of mean $d = pN/(μK)$. A verdict here checks the arithmetic of that assumption.
# It does not say that our curves are the talk's.
#
# Of two such maps, the first ends after $d/2$ on average, and the other $d$ later. In general
#
# $$\text{time for a subfile} = d \left(\frac{1}{p} + \frac{1}{p - 1} + \cdots +
# \frac{1}{p - r + 1}\right)$$

# %%
show("subfile_time", jobs)

# %% [markdown]
# The job waits for the slowest of $N$ subfiles. If $F(x)$ is the chance that one is done by the
# time $x$, then
#
# $$\text{time for the job} = \int_0^\infty \left(1 - F(x)^N\right) dx$$

# %%
show("map_time", jobs)

# %% [markdown]
# The first steps in $r$ are cheap and save the most. The last is expensive: at $r = p$ the job
# waits for the slowest server of every subfile.
#
# ### Try it
#
# How much hangs on our assumption? Here Map times have the same mean, but vary far less. Delete the
# `map_time` line to get the exponential distribution back.

# %% tags=["try", "standalone"]
import shufflelab

sizes = {"servers": 6, "keys": 6, "subfiles": 300, "assigned": 4}
job = shufflelab.job(
    **sizes,
    map_time={"name": "gamma", "args": {"a": 20}},
)
ax = job.plot("map_time", trials=10)

# %% [markdown]
# ## The cut-set bounds: could any scheme do better?
#
# Draw a line, a **cut**, round some of the servers. The load is the same however the keys are
# assigned to servers. So imagine repeating the shuffle phase in several rounds with different
# assignments, until the servers inside the cut have reduced every key. Each value that they did not
# map must have crossed the link in one of those rounds.

# %%
show("cut_sets", examples)

# %% [markdown]
# The first cut is for the three-server example. Each server lacks 2 values, so 6 must be delivered.
# A packet can serve at most two servers, so at least 3 packets are needed. In the second cut, two
# servers together must receive 12 values. That is for $r = 1$, and says nothing of Fig 3, which has
# $r = 2$. In general, with $s$ servers inside the second cut, the two give
#
# $$L \geq \frac{QN}{K} \cdot \frac{K - r}{K - 1}$$
#
# $$L \geq \frac{QN}{K} \cdot s \left(1 - \frac{r}{\lfloor K/s \rfloor}\right)$$
#
# where $⌊K/s⌋$ is rounded down. The talk proves that its limiting load is less than
# $3 + \sqrt{5}$, or about 5.24, times the best of these bounds.

# %%
show("optimality", jobs)

# %% [markdown]
# A simulation cannot prove a bound: it shows only that the schemes we ran respect it. And the gap
# that remains is the bound's, not the scheme's. Li, Maddah-Ali, Yu and Avestimehr later proved that
# **the limiting coded load is exactly optimal** (“A Fundamental Tradeoff between Computation and
# Communication in Distributed Computing”, *IEEE Transactions on Information Theory*, 2018;
# arXiv 1604.07086).
#
# ### Try it
#
# How close to 5.24 can you push the limit? Try 19 servers and keys. The theorem is about the limit
# alone: padding can take so small a job past 5.24.

# %% tags=["try", "standalone"]
import shufflelab

job = shufflelab.job(servers=6, keys=6, subfiles=600, assigned=3)
ax = job.plot("optimality", series=["coded", "limit", "ceiling"], trials=5)

# %% [markdown]
# ## Beyond the talk: what does a placement cost?
#
# A **placement** says which servers store each subfile. The talk's batches need a subfile for every
# set of $r$ servers: 495 of them for $K = 12$ and $r = 4$, and soon far more. Must it be so many?
#
# - A **ring** gives each subfile to $r$ neighbours, as many storage systems do. It needs only $K$
#   subfiles. For $K = 12$ and $r = 4$, three quarters of its values travel in pairs, and the rest
#   alone.
# - A **hypercube** cuts the servers into $r$ classes, and gives a subfile to one server from each.
#   It needs $(K/r)^r$ subfiles, and from $r = 3$ on a packet serves $r - 1$ servers in place of
#   $r$.
#
# There is no race here. Given which server stores what, a linear program chooses the packets. So
# these are the loads of our kind of packet, and another code may do better. For that ring with 12
# subfiles we send 60 packets, 2.5 times the talk's load, while 54 plain XORs suffice: 2.25 times.

# %%
placed = [job for job in results.of_kind("job") if job.has("placements")]
for job in placed:
    say(f"The job {job} has {job.facts.describe()}. {job.facts.note or ''}")
    show("placements", [job])
    show("placement_subfiles", [job])

# %% [markdown]
# ### Try it
#
# Here is a ring of six servers, with three copies. `holders` lists the servers that store each
# subfile. Write down your own, and see how close to the `bound` they come. `ring.packets("packed")`
# lists who sends what to whom.

# %% tags=["try", "standalone"]
import shufflelab

holders = [(i, (i + 1) % 6, (i + 2) % 6) for i in range(6)]
ring = shufflelab.placement(holders, keys=6)
ring.loads().set_index("scheme")

# %% [markdown]
# ## Beyond the talk: which r is fastest?
#
# The talk ends by asking what coding does to a job's whole run time. A larger $r$ shortens the
# shuffle phase, lengthens the Map phase, and multiplies the groups to keep track of. This is our
# cost model of that, for the machines set under a job's `cluster:` key. It is a prediction, with no
# verdict; `shufflelab plan` makes the same one from the command line.

# %%
show("run_time", jobs)
best = {job.name: job.curve("run_time", "best") for job in jobs}
table(
    {
        "best r": {name: run.index[0] for name, run in best.items() if len(run)},
        "seconds": {name: run.iloc[0] for name, run in best.items() if len(run)},
        "seconds at r = 1": {job.name: job.curve("run_time", "uncoded")[1] for job in jobs},
    },
    number="{:,.5g}",
    corner="job",
)

# %% [markdown]
# ### Try it
#
# The default link carries 100 Mbit/s, and this one three times that. How fast must it be before
# coding stops paying?

# %% tags=["try", "standalone"]
import shufflelab

sizes = {"servers": 10, "keys": 10, "subfiles": 1200, "assigned": 3}
job = shufflelab.job(**sizes, cluster={"link": "300Mbit/s"})
ax = job.plot("run_time", trials=0)

# %% [markdown] tags=["optional"]
# ## Your formulas
#
# These are the `models` of your config. They do not count for or against the talk.

# %%
show_formulas(results, "job")

# %% [markdown] tags=["optional"]
# ## Sweeps and comparisons
#
# A *sweep* runs one job again for each value of a setting. A *comparison* puts several jobs on the
# same axes.

# %%
for comparison in results.comparisons("job"):
    say(what_it_is(results.folders[comparison.name]))
    show("tradeoff", [comparison], ["coded", "uncoded"])
    show("map_time", [comparison])
show_sweeps(results.sweeps("job"))

# %% [markdown]
# ## What to take away
#
# - Mapping each subfile $r$ times lets one packet serve $r$ servers. That gain does not fade in a
#   large cluster, and no scheme can beat it.
# - It is a limit for many subfiles. A small job with a race pays for padding, most of which can be
#   had back by dropping the race, or by packing.
# - Other placements need fewer subfiles, and send more.
# - The price is Map time, so the best $r$ depends on how slow the network is.
#
# Next: [Streams](streams.ipynb).
