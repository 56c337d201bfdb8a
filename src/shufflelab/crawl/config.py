"""A graph: generated from degree distributions, or read from the user's file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic

from shufflelab.base.functions import Function
from shufflelab.base.limits import LARGEST_STORED, is_unstored
from shufflelab.config.fields import Count, Positive, Texts, folder_of, histogram_in
from shufflelab.config.functions import one_function, some_functions
from shufflelab.config.laws import Law, population
from shufflelab.config.reading import GraphReading
from shufflelab.crawl.generate.networkx_args import as_networkx_takes, check_args
from shufflelab.crawl.generate.networkx_graphs import generator_named
from shufflelab.crawl.generate.networkx_links import expected_links
from shufflelab.streams.answers.questions import StreamLikeConfig

_ORDERS_OF_THE_TALK = ("bfs", "frn")
_OutDegree = Annotated[
    Annotated[Literal["same", "shuffled"], pydantic.Tag("<word>")]
    | Annotated[Law, pydantic.Tag("<law>")],
    pydantic.Discriminator(lambda value: "<word>" if isinstance(value, str) else "<law>"),
]
_JointHistogram = Annotated[
    tuple[tuple[Count, Count, Count], ...], pydantic.WithJsonSchema({"type": ["string", "array"]})
]


def _orders(orders: Sequence[object], folder: Path) -> tuple[Function, ...]:
    from shufflelab.crawl.simulators.orders import chosen  # loads the compiler

    return chosen(orders, folder)


class GraphConfig(GraphReading, StreamLikeConfig):
    """Give `nodes`, `in_degree` and `out_degree`; or `degrees`, `generator`, `path` or `url`."""

    nodes: Positive | None = None
    """The number of nodes, n. Not needed if a degree distribution is a histogram."""
    in_degree: Law | None = None
    """The distribution of in-degrees: {law: zipf, exponent: 0.8, mean: 10}."""
    out_degree: _OutDegree | None = None
    """The distribution of out-degrees, drawn independently of the in-degrees.

    Or `same`, for each node's out-degree to equal its in-degree; or `shuffled`, for the in-degrees
    in a random order.
    """
    degrees: _JointHistogram = ()
    """A histogram of degrees: a file or a list of rows [in-degree, out-degree, number of nodes]."""
    generator: Annotated[Function, *one_function(generator_named)] | None = None
    """Makes a fresh graph for each trial: a networkx generator's name, or your FILE.py:function."""
    orders: Annotated[tuple[Function, ...], *some_functions(_orders)] = ()
    """More crawl orders, besides breadth-first (bfs) and random (frn): lifo, or FILE.py:Class."""
    simple: bool = False
    """Forbid self-loops and duplicate links in the random graphs."""
    start: Texts = ()
    """The nodes of the file that its crawl starts from. By default, a random one."""

    @property
    def size(self) -> tuple[int, int]:
        """The nodes and links of a generated graph; (0, 0) for a file.

        A generator's size is not known beforehand, so this estimates it from its args.
        """
        if self.generator:
            nodes = self.args["n"] if isinstance(self.args.get("n"), int) else 0
            estimate = self.generator.is_ours and expected_links(self.generator.name, self.args)
            links = max(round(estimate or 10 * nodes), 0)
            return max(nodes, links // 10), links
        if self.in_degree is None:
            return sum(n for _, _, n in self.degrees), sum(i * n for i, _, n in self.degrees)
        laws = [law for law in (self.in_degree, self.out_degree) if not isinstance(law, str | None)]
        nodes = population("nodes", self.nodes, *laws)
        return nodes, self.in_degree.total(nodes)

    @property
    def is_unstored(self) -> bool:
        """Whether the graph is too large to store."""
        return not self.generator and is_unstored(*self.size)

    @property
    def crawl_orders(self) -> list[Function]:
        """The talk's two orders, and then those that it adds."""
        talks = [Function(name, name, is_ours=True) for name in _ORDERS_OF_THE_TALK]
        return [*talks, *(order for order in self.orders if order.name not in _ORDERS_OF_THE_TALK)]

    @property
    def functions(self) -> list[Function]:
        """Its generator, its policies and its orders."""
        return [*super().functions, *self.orders]

    @pydantic.field_validator("args")
    @classmethod
    def _for_networkx(cls, args: dict[str, Any], info: pydantic.ValidationInfo) -> dict[str, Any]:
        generator = info.data.get("generator")
        return as_networkx_takes(args) if generator and generator.is_ours else args

    @pydantic.field_validator("degrees", mode="before")
    @classmethod
    def _read(cls, degrees: Any, info: pydantic.ValidationInfo) -> Any:
        if not isinstance(degrees, str):
            return degrees
        return list(zip(*histogram_in(degrees, info, "degrees"), strict=True))

    @pydantic.model_validator(mode="after")
    def _possible(self, info: pydantic.ValidationInfo) -> Self:
        by_laws = bool(self.nodes or self.in_degree or self.out_degree)
        if self.is_file + by_laws + bool(self.degrees) + bool(self.generator) != 1:
            raise ValueError(
                "give either nodes, in_degree and out_degree; or degrees, generator, path or url"
            )
        if by_laws and not (self.in_degree and self.out_degree):
            raise ValueError(
                "give both in_degree and out_degree (a distribution, same or shuffled)"
            )
        if len(self.local_paths(folder_of(info))) > 1:
            raise ValueError("a graph's path must name one file, not several")
        if self.start and not self.is_file:
            raise ValueError(
                "start names nodes of a file, but there is no path or url; add one, or remove start"
            )
        self.caches.check(has_sizes=False)
        if self.is_file:
            self.options.check(self.file_names)
        elif not self.generator:
            self._check_degrees()
        elif self.generator.is_ours:
            check_args(self.generator.name, self.args)
        return self

    def _check_degrees(self) -> None:
        nodes, links = self.size
        self._check_size(nodes, links)
        if self.out_degree is None:
            leaving = sum(out * n for _, out, n in self.degrees)
        else:
            leaving = links if isinstance(self.out_degree, str) else self.out_degree.total(nodes)
        if leaving != links:
            raise ValueError(
                f"in_degree sums to {links:,} but out_degree to {leaving:,}; "
                "every link has two ends, so the sums must be equal"
            )
        if self.simple and self.is_unstored:
            raise ValueError(f"simple: true is limited to {LARGEST_STORED:,} nodes and links")
        if any(order.name != "bfs" for order in self.orders) and self.is_unstored:
            raise ValueError(
                f"with more than {LARGEST_STORED:,} nodes or links, only bfs can be simulated; "
                "remove the other orders"
            )
