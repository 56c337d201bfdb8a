"""About how many links networkx's generators will make, told from their args alone.

An undirected link counts as two. Only those are here whose links can far outnumber their args.
"""

from collections.abc import Callable, Mapping
from math import comb, pi, prod
from typing import Any


def _pairs(n: int, chance: float = 1) -> float:
    return n * (n - 1) * min(chance, 1)


def _blocks(sizes: list[int], p_in: float, p_out: float) -> float:
    inside = sum(map(_pairs, sizes))
    return inside * p_in + (_pairs(sum(sizes)) - inside) * p_out


def _geometric(n: int, radius: float, dim: int = 2, **_: Any) -> float:
    """Estimate the links. Outside the plane, it counts only a cube inside the ball."""
    return _pairs(n, pi * radius**2 / 2 if dim == 2 else (radius / dim) ** dim)


_LINKS: dict[str, Callable[..., float]] = {
    "balanced_tree": lambda r, h: 2 * float(r) ** h,
    "barabasi_albert_graph powerlaw_cluster_graph": lambda n, m, **_: 2 * (n - m) * m,
    "barbell_graph": lambda m1, m2: 2 * (_pairs(m1) + m2),
    "binomial_graph erdos_renyi_graph fast_gnp_random_graph gnp_random_graph": (
        lambda n, p, **_: _pairs(n, p)
    ),
    "binomial_tree": lambda n: 2 * 2.0**n,
    "caveman_graph connected_caveman_graph relaxed_caveman_graph": (
        lambda **args: args["l"] * _pairs(args["k"])
    ),
    "chordal_cycle_graph": lambda p: 6 * p,
    "complete_graph": _pairs,
    "connected_watts_strogatz_graph newman_watts_strogatz_graph watts_strogatz_graph": (
        lambda n, k, **_: n * k
    ),
    "dense_gnm_random_graph gnm_random_graph hnm_harary_graph": (
        lambda n, m, directed=False: min(m if directed else 2 * m, _pairs(n))
    ),
    "dorogovtsev_goltsev_mendes_graph": lambda n: 2 * 3.0**n,
    "dual_barabasi_albert_graph": lambda n, m1, m2, p, **_: 2 * (n - m1) * (p * m1 + (1 - p) * m2),
    "extended_barabasi_albert_graph": lambda n, m, **_: 2 * (n - m) * m,
    "grid_2d_graph": lambda m, n, **_: 4 * m * n,
    "grid_graph": lambda dim, **_: 2 * len(dim) * prod(dim),
    "hexagonal_lattice_graph": lambda m, n, **_: 6 * m * n,
    "hkn_harary_graph random_k_out_graph": lambda n, k, **_: n * k,
    "hypercube_graph": lambda n: n * 2.0**n,
    "kneser_graph": lambda n, k: comb(min(n, 10_000), k) * comb(min(n, 10_000) - k, k),
    "lollipop_graph": lambda m, n: _pairs(m) + 2 * n,
    "margulis_gabber_galil_graph": lambda n: 8 * n**2,
    "mycielski_graph": lambda n: 3.0**n / 1.3,
    "navigable_small_world_graph": lambda n, q=1, dim=2, **_: float(n) ** dim * (2 * dim + q),
    "paley_graph": lambda p: _pairs(p, 0.5),
    "planted_partition_graph": lambda k, p_in, p_out, **args: (
        args["l"] * _pairs(k, p_in) + _pairs(args["l"], p_out) * k**2
    ),
    "random_geometric_graph": _geometric,
    "random_partition_graph": lambda sizes, p_in, p_out, **_: _blocks(sizes, p_in, p_out),
    "random_regular_graph random_regular_expander_graph": lambda n, d, **_: n * d,
    "ring_of_cliques": lambda num_cliques, clique_size: num_cliques * _pairs(clique_size),
    "stochastic_block_model": lambda sizes, p, **_: sum(
        one * other * p[i][j] for i, one in enumerate(sizes) for j, other in enumerate(sizes)
    ),
    "sudoku_graph": lambda n=3: n**4 * (3 * n**2 - 2 * n - 1),
    "triangular_lattice_graph": lambda m, n, **_: 3 * m * n,
    "turan_graph": lambda n, r: n**2 * (1 - 1 / r),
    "windmill_graph": lambda n, k: n * _pairs(k),
}
_BY_NAME = {name: links for names, links in _LINKS.items() for name in names.split()}


def expected_links(generator: str, args: Mapping[str, Any]) -> float | None:
    """Return the estimate; or None if there is none, or the args are not plain numbers."""
    try:
        return float(_BY_NAME[generator](**args))
    except OverflowError:
        return float("inf")
    except (LookupError, TypeError, ValueError, ZeroDivisionError):
        return None
