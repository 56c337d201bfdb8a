# yaml-language-server: $schema=workflow/config.schema.json
# Each stream, graph or job below is a workload, and gets a folder of its name in figures/.
# If you delete a workload, also delete it from the sweeps and comparisons at the end of this file.
# To try a commented example, remove the "# " before its lines.

seed: 2015   # the same seed gives the same results
trials: 200  # the random runs that each result is averaged over; a workload may set its own

# Streams of keys, for the streams talk's formulas for caches and sorts (its Theorems 1 to 4).
# `frequency` says how often each key occurs: `mean` times on average, with the distribution that
# `law` names. That may be constant, binomial, poisson, zipf, pareto, scipy or histogram.
streams:
  uniform: {keys: 10000, frequency: {law: constant, mean: 10}}
  poisson: {keys: 10000, frequency: {law: poisson, mean: 10}}
  zipf: {keys: 10000, frequency: {law: zipf, exponent: 0.8, mean: 10}}
  pareto: {keys: 10000, frequency: {law: pareto, exponent: 1.5, mean: 10}}
  # Beyond the talk: each key's requests come in bursts, which span a tenth of the stream.
  bursty:
    keys: 10000
    frequency: {law: zipf, exponent: 0.8, mean: 10}
    locality: {window: 0.1}
    cache_sizes: [100, 1000, 5000]
  # Other cache eviction policies beside LRU. You can also list sieve, s3fifo and optimal.
  evictions:
    keys: 10000
    frequency: {law: zipf, exponent: 0.8, mean: 10}
    policies: [fifo, random]
  # Any distribution of scipy.stats:
  # wide: {keys: 10000, frequency: {law: scipy, name: lognorm, args: {s: 1.5}, mean: 10}}
  # Your own trace, at a path relative to this file:
  # mine:
  #   path: traces/requests.csv
  #   column: url
  #   cache_sizes: [100, 1000]
  #   target_miss_ratio: 0.1
  #   buffer_sizes: [5000]
  # A stream made by your own function. Copy docs/examples/mine.py beside this file first.
  # noise: {generator: mine.py:shot_noise, args: {life: 0.1}}
  # Your own formula, drawn and judged beside the simulation. It is in the same mine.py.
  # guess:
  #   keys: 10000
  #   frequency: {law: zipf, exponent: 0.8, mean: 10}
  #   models: [{function: mine.py:independent_draws, figure: seen, series: seen}]

# Directed graphs, for the same talk's formulas for web crawlers (Theorems 1 to 9). The talk
# specifies only the number of nodes and the mean degree, so we chose the distributions.
# `in_degree` is the distribution of the links into each node. `out_degree` is another distribution,
# or `same` (as many links out as in), or `shuffled` (the in-degrees, dealt out at random).
graphs:
  regular:
    nodes: 10000
    in_degree: {law: constant, mean: 10}
    out_degree: same
  binomial:
    nodes: 10000
    in_degree: {law: binomial, mean: 10}
    out_degree: {law: binomial, mean: 10}
  skewed:
    nodes: 10000
    in_degree: {law: zipf, exponent: 0.8, mean: 10}
    out_degree: shuffled
    trials: 3000  # with such unequal out-degrees, a mean needs many trials
  hubs:
    nodes: 10000
    in_degree: {law: zipf, exponent: 0.8, mean: 10}
    out_degree: same
    trials: 500
  simple:
    nodes: 10000
    in_degree: {law: zipf, exponent: 0.4, mean: 10}
    out_degree: same
    simple: true  # no self-loops or duplicate links, as the talk assumes; slower to generate
  simple_hubs:
    nodes: 10000
    in_degree: {law: zipf, exponent: 0.8, mean: 10}
    out_degree: same
    simple: true
    trials: 100
  # Any generator of networkx, crawled oldest page first (bfs), at random (frn) and newest first:
  # grown: {generator: barabasi_albert_graph, args: {n: 10000, m: 5}, orders: [bfs, frn, lifo]}
  # Your own graph, with one link on each line, crawled from the node named home:
  # site: {path: links.txt, start: home}

# Coded MapReduce jobs. The input is cut into `subfiles`, and the output has `keys` keys. `assigned`
# is how many servers get each subfile, and `map_rate` is how many subfiles a server maps a second.
jobs:
  talk: {servers: 10, keys: 10, subfiles: 1200, assigned: 7, map_rate: 500, trials: 1000}
  # Beyond the talk: other ways to choose the servers that store each subfile.
  placed: {servers: 12, keys: 12, subfiles: 1200, assigned: 4, placements: [ring, hypercube]}
  # One slow server:
  # uneven: {servers: 6, keys: 6, subfiles: 600, assigned: 4, speeds: [1, 1, 1, 1, 1, 0.2]}
  # Map times from any distribution of scipy.stats:
  # stragglers:
  #   {servers: 10, keys: 10, subfiles: 1200, assigned: 7, map_time: {name: pareto, args: {b: 2.5}}}

# A sweep runs the workload named by `of` once for each value of one or two of its settings.
sweeps:
  skew: {of: zipf, vary: {frequency.exponent: [0.4, 0.6, 0.8, 1.0, 1.2]}}
  simple_skew: {of: simple_hubs, vary: {in_degree.exponent: [0.5, 0.6, 0.8]}}
  window:
    of: bursty
    vary: {locality.window: [0.01, 0.1, 0.5, 0.8, 0.9, 1]}
    label: window w (share of the stream that a burst spans)
  # Two settings at once. With servers=keys, both get the same value:
  # size: {of: talk, vary: {servers=keys: [8, 10], subfiles: [1200, 12000]}}

# A comparison draws workloads of one kind on the same axes.
comparisons:
  laws: [uniform, poisson, zipf, pareto]

# To size the figures for one column of a paper (the width is in inches, the font size in points):
# figures: {width: 3.3, font_size: 8, titles: false, formats: [pdf]}
