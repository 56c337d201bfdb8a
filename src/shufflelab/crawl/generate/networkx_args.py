"""networkx's graph generators, by name. networkx is imported only for a config that names one."""

import inspect
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.base.limits import MOST_NETWORKX_LINKS, MOST_NETWORKX_NODES
from shufflelab.config.functions import value_of
from shufflelab.config.typos import comma_in_number
from shufflelab.crawl.generate.networkx_links import expected_links


def find_generator(name: str) -> Callable[..., Any]:
    """Return one of the functions of networkx.generators, and nothing else."""
    from networkx import generators

    by_name = {
        member_name: member
        for member_name, member in vars(generators).items()
        if callable(member)
        and not member_name.startswith("_")
        and getattr(member, "__module__", "").startswith("networkx.generators.")
    }
    if name not in by_name:
        nearest = get_close_matches(name.lower(), by_name, n=1)
        cure = f"did you mean {nearest[0]!r}?" if nearest else "name one such as gnm_random_graph"
        raise InputError(f"networkx has no graph generator named {name!r}; {cure}")
    return by_name[name]


def as_networkx_takes(args: Any) -> Any:
    """Read every number and truth value in args, and make a whole number an int, as `n` must be.

    >>> as_networkx_takes({"n": 2.5e3, "sizes": ("1k", 5), "p": 0.5, "directed": "no"})
    {'n': 2500, 'sizes': [1000, 5], 'p': 0.5, 'directed': False}
    """
    value = args.tolist() if hasattr(args, "tolist") else args
    if isinstance(value, Mapping):
        return {key: as_networkx_takes(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return list(map(as_networkx_takes, value))
    value = value_of(value) if isinstance(value, str) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def check_args(name: str, args: Mapping[str, Any]) -> None:
    """Refuse args that the generator does not take, lacks or would misread, or too many links."""
    signature = inspect.signature(find_generator(name))
    if "seed" in args:
        raise InputError(
            "remove seed from args; each trial's seed is derived from the config's seed"
        )
    taken = {
        key: parameter
        for key, parameter in signature.parameters.items()
        if key not in ("seed", "create_using", "backend", "backend_kwargs")
    }
    needed = [key for key, parameter in taken.items() if parameter.default is parameter.empty]
    if not set(needed) <= args.keys() <= taken.keys():
        raise InputError(
            f"{name} takes the args {', '.join(taken) or '(none)'}, and needs "
            f"{', '.join(needed) or 'none'}; it was given {', '.join(args) or 'none'}"
        )
    for key, value in args.items():
        _check_text(key, value, taken[key].default)
    check_links(name, expected_links(name, args) or 0)
    if isinstance(args.get("n"), int) and args["n"] > MOST_NETWORKX_NODES:
        raise InputError(f"a generator's n is limited to {MOST_NETWORKX_NODES:,}")


def check_links(name: str, links: float) -> None:
    """Refuse a generator's graph if its number of links is past the limit."""
    if links > MOST_NETWORKX_LINKS:
        raise InputError(
            f"with these args {name} makes about {links:.2g} links, past the limit of "
            f"{MOST_NETWORKX_LINKS:,}; ask for a smaller graph, or give nodes, in_degree and "
            "out_degree"
        )


def _check_text(key: str, value: Any, default: Any) -> None:
    """Refuse stray text, which networkx would read as true, or as one node per letter."""
    if isinstance(default, bool):
        if any(isinstance(one, str) for one in (value if isinstance(value, list) else [value])):
            raise InputError(f"args.{key} is {value!r}; write true or false")
    elif isinstance(value, str) and not (isinstance(default, str) or key.endswith("name")):
        if message := comma_in_number(value):
            raise InputError(f"args.{key}: {message}")
        raise InputError(f"args.{key} is {value!r}; write a number, such as 0.5, 10k or 1e6")
