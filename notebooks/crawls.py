# %% [markdown]
# # Crawls: what is found, and what must wait
#
# [Overview](overview.ipynb) · [Coded MapReduce](coded_mapreduce.ipynb) · [Streams](streams.ipynb) ·
# Crawls
#
# *After the second half of “Modeling Randomized Data Streams in Caching, Data Processing, and
# Crawling Applications”, by Ahmed and Loguinov, INFOCOM 2015.*
#
# A web crawler takes a page, or **node**, and follows each of its links to a **destination**. A
# destination that is new joins the **frontier**: the nodes seen but not yet crawled. The frontier
# has to be stored somewhere. How large does it get, and which nodes are in it?
#
# The graph has $n$ nodes and $T$ links. A node's **in-degree** $I$ counts the links to it, and its
# **out-degree** $O$ the links from it. A **hub** has very many. Time $t$ counts the links followed,
# $ε = t/T$ is their share, and $E[…]$ is an average over the nodes. When the frontier empties, we
# restart at a random uncrawled node, so that every link is followed in the end.
#
# <!-- contents -->
#
# The talk has 10,000 nodes of mean degree 10, but the transcript names no distribution of degrees.
# So we try several. Each *trial* draws a new random graph with those degrees. In the figures, lines
# are formulas and hollow markers are means over the trials. Under each figure stands the formula's
# worst *error*, and the *tolerance* that we allow it.

# %%
# Load this build's tables. Run this cell first, unless you only run “Try it” cells.
from shufflelab.report.formulas import show_formulas
from shufflelab.report.own_data import own_data, show_workloads
from shufflelab.report.pictures import show
from shufflelab.report.results import Results, real_data, together
from shufflelab.report.simple_graphs import show_simple_graphs
from shufflelab.report.studies import show_sweeps
from shufflelab.report.text import in_words, say, table

results = Results("../figures")
graphs = results.of_kind("graph")
facts = {"nodes": "nodes n", "items": "links T", "top_frequency": "largest I", "trials": "trials"}
show_workloads(graphs, "graphs", **facts)

simple = [graph for graph in graphs if graph.facts.simple]
apart = simple if any(not (g.facts.simple or g.is_recorded) for g in graphs) else []
views = results.views("graph", apart)
if apart:
    say(
        "Most figures let a random graph have self-loops and duplicate links. The *simple* graphs, "
        f"which have neither, get their own section: {in_words(map(str, apart))}."
    )

# %% [markdown]
# ## Theorems 1 to 4: a crawl is a stream
#
# Write down each destination as the crawler reaches it. A node with three links to it turns up
# exactly three times. If the links are placed at random, the destinations come in a random order,
# whichever node we crawl next. So they are a [shuffled stream](streams.ipynb), with in-degrees for
# frequencies, and its theorems apply as they are. The number of nodes seen is
#
# $$f(t) = n \, E\left[1 - (1 - \varepsilon)^I\right]$$

# %%
show("seen", views)

# %% [markdown]
# Out-degrees play no part, so graphs with the same in-degrees share a curve. Theorems 1, 3 and 4
# are checked on each graph too. The [overview](overview.ipynb#Every-verdict) has those verdicts
# under “Every verdict”, with any others that this page leaves out.
#
# ### Try it
#
# Theorem 1 gives $p(t)$, the chance that a link leads to a new node. Change `"same"`, which sets
# $O = I$, to `"shuffled"`, which deals the same degrees out at random. Does anything move?

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.6, "mean": 10}
graph = shufflelab.graph(nodes=2000, in_degree=law, out_degree="same")
ax = graph.plot("uniqueness", trials=20)

# %% [markdown]
# ## Theorems 5 to 7: which nodes are found first?
#
# Those with many links to them. Take two nodes, with in-degrees 1 and 9. Nine links in ten lead to
# the second. So although the mean in-degree is 5, that of a link's destination is
# $0.1 × 1 + 0.9 × 9 = 8.2$. **Theorem 6** says so in general, for a destination $Y$, with $P$ for
# a chance:
#
# $$P(I(Y) = k) = \frac{k \, P(I = k)}{E[I]}$$
#
# It also shows how to undo the bias. Give each destination the weight $1/I$, and our two nodes
# count alike again. That *estimator* recovers the whole graph's in-degrees from part of a crawl,
# here its first tenth.

# %%
show("destination_degree", results.close_ups("graph", "destination_degree"))

# %% [markdown]
# So the nodes seen early are rich in hubs, and the seen set becomes average only at the end.
# **Theorem 5** weights each node by its chance of having been seen:
#
# $$\text{mean } I \text{ of the seen} = \frac{E\left[I \left(1 - (1 - \varepsilon)^I\right)\right]}
# {E\left[1 - (1 - \varepsilon)^I\right]}$$
#
# For the mean out-degree, multiply by $O$ in place of $I$. That curve is flat if $O$ has nothing to
# do with $I$, and the same as the first if $O = I$.

# %%
show("seen_degree", views)

# %% [markdown]
# **Theorem 7** follows the destinations themselves. Over all of them, the mean in-degree never
# changes: it is $E[I²]/E[I]$, our 8.2. Over the *new* ones it falls, as the hubs are used up:
#
# $$\text{mean } I \text{ of the new} = \frac{E\left[I \cdot I (1 - \varepsilon)^{I - 1}\right]}
# {E\left[I (1 - \varepsilon)^{I - 1}\right]}$$
#
# Again, $O$ in place of the first $I$ gives the out-degrees. If they have nothing to do with $I$,
# both their curves stay at the graph's mean.

# %%
show("destination_mean", results.close_ups("graph", "destination_mean"))

# %% [markdown]
# Where there are hubs, a crawl that stops early has therefore seen nodes far better linked than
# most.
#
# ### Try it
#
# How misleading are the first links of a crawl? Raise the `exponent`, which makes the hubs larger.

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.6, "mean": 10}
graph = shufflelab.graph(nodes=2000, in_degree=law, out_degree="shuffled")
ax = graph.plot("seen_degree", trials=20)

# %% [markdown]
# ## Theorem 8: how large does the frontier get?
#
# Let every node have 10 links in and 10 out. Each link adds a node to the frontier with chance
# $p(t)$, and every tenth link takes one away to be crawled. So the frontier grows until $p(t)$
# falls to 0.1. That comes 23% of the way through, when 70% of all nodes are waiting.
#
# In general, let $F$ be the frontier's size, and $D$ the mean out-degree of the node being crawled
# (the talk's $E[O(X)]$). **Theorem 8** says that each link changes $F$ by
#
# $$F_t - F_{t-1} \approx p(t - 1) - \frac{1}{D_{t-1}}$$
#
# $D$ depends on which node is taken next. **BFS**, breadth-first search, takes the oldest. **FRN**,
# frontier randomization, takes a random one.

# %%
show("frontier", views, claims="Theorem 8|Simple-graph")

# %%
peaks = {}
for graph in (graph for graph in graphs if graph not in apart):
    for row in graph.table("peaks").itertuples():
        peaks.setdefault(f"{row.series}, {row.source}", {})[graph.name] = row.value
table(peaks, number="{:.1%}", corner="peak, as a share of n")

# %% [markdown]
# A measured peak is the mean of the trials' own peaks, so it can lie above the figure's markers.
#
# The order matters where nodes with many links in also have many links out. BFS finds those hubs
# first and crawls them at once, and they flood the frontier. FRN leaves them waiting among the
# rest, and needs less memory. The formula treats the frontier as a fluid, so it is drawn only where
# a crawl can spread: where a destination has more than one link out, on average.
#
# ### Try it
#
# Change `"same"` to `"shuffled"`, and the advantage of FRN should vanish. LIFO takes the newest
# node, and has no formula: can you guess its curve?

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.7, "mean": 10}
degrees = {"in_degree": law, "out_degree": "same"}
orders = ["bfs", "frn", "lifo"]
graph = shufflelab.graph(nodes=2000, **degrees, orders=orders)
ax = graph.plot("frontier", series=orders, trials=20)

# %% [markdown]
# ## Theorem 9: which node is crawled next?
#
# Theorem 8 needs $D$. Say that three nodes wait, with 1, 2 and 9 links out: $O(F) = 12$ links in
# all. BFS will reach a node found now after those 12 links. So it crawls the new destinations of
# Theorem 7 in turn, with a delay of $O(F)$. That is **Theorem 9**:
#
# $$D_{t + O(F)} = \frac{E\left[O \cdot I (1 - \varepsilon)^{I - 1}\right]}
# {E\left[I (1 - \varepsilon)^{I - 1}\right]}$$
#
# FRN draws from the whole frontier, so it expects $12/3 = 4$ links. In general, $D = O(F)/F$.

# %%
show("crawled_degree", views)

# %% [markdown]
# Each marker is the mean out-degree of a fiftieth of the nodes, in the order in which they were
# taken. So this figure tests which nodes come next, and the frontier's size tests the delay.
#
# On a graph with large hubs, FRN's first marker lies about 5% above its line. The formula crawls
# fractions of nodes, while a crawler's first picks are whole nodes, from a tiny frontier that is
# rich in hubs.
#
# **The line for FRN is ambiguous in the transcript.** Its sentence promises the out-degree of the
# crawled node, but the formula that follows reads $F = O(F)/E[O]$. If that $E[O]$ is the crawled
# node's, it is our $D = O(F)/F$ rearranged. That is the natural reading, and the one tested above.
# If it is the mean of all nodes, the line holds only where $O$ has nothing to do with $I$. This
# figure adds that literal reading, which we do not take for what the authors meant.

# %%
readings = ["frn", "frn_as_transcribed"]
show("frontier", results.close_ups("graph", "frn"), readings, claims="transcribed")

# %% [markdown]
# ### Try it
#
# Try an `exponent` of 0.9, for larger hubs. Which order uses them up sooner?

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.4, "mean": 10}
graph = shufflelab.graph(nodes=2000, in_degree=law, out_degree="same")
ax = graph.plot("crawled_degree", trials=20)

# %% [markdown]
# ## Simple graphs: where do the theorems stop?
#
# The talk assumes a **simple** graph: no node links to itself, or twice to the same node. Does that
# matter? In a random graph, a node with $O$ links out sends about $O × I/T$ of them to a node with
# $I$ links in. If that is 10, forbidding duplicates sends nine links elsewhere, and the crawl finds
# new nodes faster than the theorems say. This happens between large hubs, and in a dense graph.
#
# The second figure plots the errors against $O × I/T$ for a typical link.

# %%
show("uniqueness", together(apart), ["uniqueness"], claims="Theorem")
show_simple_graphs(results)

# %% [markdown]
# ## Beyond the talk: a model for simple graphs
#
# If duplicate links are the cause, a model that forbids them should fit. Ours has three rules, and
# needs only the degrees.
#
# 1. Node $a$ links to node $b$ with a chance $P = xy / (1 + xy)$, which is always below 1. We give
#    $a$ its $x$ and $b$ its $y$ so that every node has the right degrees on average. This step is
#    known as the *soft configuration model*.
# 2. Add up $P$ over the nodes crawled so far, and divide by $b$'s in-degree. That is the share $u$
#    of the links to $b$ that have been followed, and it takes the place of $ε$.
# 3. If $b$ is still unseen, all its links must come from the rest of the graph. So crawling $a$
#    finds it with the chance $P / (1 - u)$, or 1 if that is more.
#
# ### Try it
#
# The largest hub of this graph has 1,998 links in and as many out. Theorem 2 misses the markers,
# and our model meets them. Lower the `exponent` until the two lines agree. Then try a dense graph
# with no hubs: 1,000 nodes, an `exponent` of 0 and a `mean` of 100.

# %% tags=["try", "standalone"]
import shufflelab

law = {"law": "zipf", "exponent": 0.7, "mean": 10}
graph = shufflelab.graph(nodes=10_000, in_degree=law, out_degree="same", simple=True)
ax = graph.plot("seen", trials=20)

# %% [markdown]
# The model has two limits. It crawls fractions of nodes, so it still misses our tolerance if one
# node links to much of the graph: at an `exponent` of 0.8, as in `simple_hubs`, that is 37%. And it
# corrects for duplicates alone, so it does not help on a real graph, whose links are not random.

# %% [markdown]
# ## Real graphs: are the links random?
#
# Seldom. Pages link to their neighbours, so a real crawl keeps meeting nodes that it has seen. A
# graph from a file is therefore crawled twice: as it is (filled markers), and rewired at random
# with the same degrees (hollow ones).

# %%
for graph in real_data("graph"):
    say(
        f"{graph} is who voted for whom on Wikipedia (Leskovec, Huttenlocher and Kleinberg; SNAP). "
        f"It has {graph.facts.nodes:,} nodes and {graph.facts.items:,} links."
    )
    show("frontier", [graph], ["bfs"], claims="BFS")
own_data(graphs)

# %% [markdown]
# ### Try it
#
# In this small world, each node on a ring links to its 10 nearest neighbours, and the share `p` of
# the links then jump somewhere random. How large must `p` be before the formula fits?

# %% tags=["try", "standalone"]
import shufflelab

ring = {"n": 1000, "k": 10, "p": 0.05}
graph = shufflelab.graph(generator="watts_strogatz_graph", args=ring)
ax = graph.plot("frontier", series=["bfs"], trials=5)

# %% [markdown] tags=["optional"]
# ## Your crawl orders: how early are well-linked nodes crawled?
#
# A graph that lists `orders` gets this figure. The higher a curve lies, the sooner that order has
# crawled the nodes that most links point to.

# %%
show("coverage", graphs)

# %% [markdown] tags=["optional"]
# ## Your formulas
#
# These are the `models` of your config. They do not count for or against the talk.

# %%
show_formulas(results, "graph")

# %% [markdown] tags=["optional"]
# ## Sweeps: what if one setting changes?
#
# A *sweep* runs one graph again for each value of a setting, and follows the frontier's peak.

# %%
of_simple = [s for s in results.sweeps("graph") if results.folders[s.facts.of] in simple]
show_sweeps([sweep for sweep in results.sweeps("graph") if sweep not in of_simple])

# %% [markdown]
# ## What to take away
#
# - The degrees alone predict what a crawl of a random graph finds, and how much must wait.
# - A crawl finds hubs first. Where they also have many links out, a random order needs less memory
#   than the oldest first.
# - The formulas fail if pages mostly link to their neighbours. They also fail if duplicate links
#   are forbidden in a graph that would otherwise have many. A model that forbids them too removes
#   most of that error.
#
# Back to the [overview](overview.ipynb).
