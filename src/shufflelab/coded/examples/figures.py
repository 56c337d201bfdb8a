"""The worked examples' figures. Nothing in them is random, so tabulating runs them."""

from collections.abc import Callable, Iterable

import pandas as pd

from shufflelab.base.import_graph import deferred
from shufflelab.coded.examples import word_count as talk
from shufflelab.coded.examples.caching import device_to_device, from_a_server
from shufflelab.coded.examples.facts import ExampleFacts
from shufflelab.coded.model import Shuffle
from shufflelab.coded.scheme.packets import Scheme
from shufflelab.config.workload import WorkloadConfig
from shufflelab.results.figures import Curves, Drawing, FigureSpec, Tabulation, figure


def _steps(
    name: str, assignment: talk.Assignment, scheme: Scheme, with_numbers: bool
) -> pd.DataFrame:
    return _named(name, talk.count_words(assignment, scheme, with_numbers))


def _named(scheme: str, steps: Iterable[tuple]) -> pd.DataFrame:
    table = pd.DataFrame(steps)
    table.insert(0, "scheme", scheme)
    return table


def _batches(assignment: talk.Assignment) -> pd.DataFrame:
    """List who maps each chapter. A batch is the chapters that the same servers map."""
    holders = talk.holders_of(assignment)
    batches = list(dict.fromkeys(holders))
    rows = [
        (len(assignment), batches.index(servers) + 1, n + 1, k + 1)
        for n, servers in enumerate(holders)
        for k in servers
    ]
    return pd.DataFrame(rows, columns=["servers", "batch", "chapter", "server"])


def _cut(name: str, assignment: talk.Assignment, inside: int, formula: float) -> pd.DataFrame:
    """List every value, and the shuffle that brings it to the first `inside` servers.

    Each shuffle gives those servers other words, until they have had all. Shuffle 0 stands
    for a value that they mapped themselves.
    """
    mapped = set().union(*assignment[:inside])
    values = [
        (name, inside, word, n, 0 if n in mapped else 1 + index // inside, formula)
        for index, word in enumerate(talk.WORDS[: len(assignment)])
        for n in range(1, max(map(max, assignment)) + 1)
    ]
    return pd.DataFrame(values, columns=["cut", "inside", "word", "chapter", "shuffle", "formula"])


@deferred
def _diagram(painter: str, title: str, caption: str) -> Callable[..., FigureSpec[None]]:
    """Declare a figure that is drawn by the function of this name in `diagrams`."""

    def load() -> Drawing:
        from shufflelab.coded.examples import diagrams

        return diagrams.Diagram(title, caption, getattr(diagrams, painter))

    return figure(load)


@_diagram(
    "draw_phases",
    "MapReduce: Split, Map, Shuffle and Reduce",
    "The phases of MapReduce, as three servers count the words A, B and C in a book. Each maps "
    "two chapters, and then needs its own word's counts from the other two servers. Sending "
    "those counts is the shuffle phase.",
)
def phases(_: None) -> Curves:
    """What each server maps and reduces, in the conventional word count."""
    rows = [
        (server, len(chapters), ", ".join(map(str, chapters)), talk.WORDS[server - 1])
        for server, chapters in enumerate(talk.THREE_ONCE, start=1)
    ]
    yield pd.DataFrame(rows, columns=["server", "subfiles", "maps", "reduces"])


@_diagram(
    "draw_cluster",
    "Three servers count three words in six chapters",
    "Three servers count three words in six chapters. Mapping each chapter twice halves the "
    "number of values sent, and XORing two values into one packet halves it again. Here b3 is "
    "the count of word B in chapter 3.",
)
def three_servers(_: None) -> Curves:
    """The steps of three servers, under each scheme."""
    yield _steps("conventional", talk.THREE_ONCE, "uncoded", with_numbers=False)
    yield _steps("uncoded", talk.THREE_TWICE, "uncoded", with_numbers=False)
    yield _steps("coded", talk.THREE_TWICE, "equal", with_numbers=False)


@_diagram(
    "draw_cluster",
    "Fig 2: four servers, twelve chapters, the naive assignment",
    "The talk's Fig 2: four servers count words in twelve chapters. Pairs of servers map the "
    "same chapters, which saves traffic but leaves nothing to code. (A, 11)[7] says that word "
    "A occurs 11 times in chapter 7.",
)
def naive_assignment(_: None) -> Curves:
    """The steps of four servers, when nothing can be coded."""
    yield _steps("conventional", talk.FOUR_ONCE, "uncoded", with_numbers=True)
    yield _steps("uncoded", talk.FOUR_NAIVE, "uncoded", with_numbers=True)


@_diagram(
    "draw_cluster",
    "Fig 3: four servers, twelve chapters, the coded assignment",
    "The talk's Fig 3: four servers count words in twelve chapters. Every two servers share "
    "two chapters, so each sum sent is useful to two servers at once. (BC, 40)[3,1] says that "
    "the counts of B in chapter 3 and of C in chapter 1 add up to 40.",
)
def coded_assignment(_: None) -> Curves:
    """The steps of four servers, with a batch for each pair."""
    yield _steps("coded", talk.FOUR_CODED, "equal", with_numbers=True)


@_diagram(
    "draw_decoding",
    "Coded multicast: one packet, two receivers",
    "How the three coded packets of the three-server word count are decoded, bit by bit. Each "
    "receiver XORs the packet with the value that it mapped itself, and is left with the value "
    "that it lacks.",
)
def decoding(_: None) -> Curves:
    """The operands of each packet, at its sender and at its receivers."""
    yield pd.DataFrame(talk.decode_packets(talk.THREE_TWICE))


@_diagram(
    "draw_batches",
    "Map tasks assignment: a batch for each set of r servers",
    "Which servers map which chapters, in the word counts on three and on four servers (the "
    "talk's Fig 3). Every pair of servers shares one batch of two chapters.",
)
def batches(_: None) -> Curves:
    """Who maps each chapter, in both coded examples."""
    yield _batches(talk.THREE_TWICE)
    yield _batches(talk.FOUR_CODED)


@_diagram(
    "draw_caches",
    "The same trick in cache networks",
    "Two caching schemes that the talk compares with its own: coded caching (Maddah-Ali and "
    "Niesen, 2014), and its form with no server (Ji, Caire and Molisch, 2014). B3 is piece 3 "
    "of file B.",
)
def caching(_: None) -> Curves:
    """The steps of both cache networks."""
    yield _named("server", from_a_server())
    yield _named("devices", device_to_device())


@_diagram(
    "draw_cuts",
    "Two cuts: what must cross the link, whatever the scheme",
    "The arguments for the talk's two lower bounds, shown on its word counts. A cut separates "
    "some servers from the rest. Imagine repeating the job in rounds, until those servers "
    "have counted every word. Each value that they did not map must then have crossed the cut.",
)
def cut_sets(_: None) -> Curves:
    """Every value, and how it crosses each of the two cuts."""
    yield _cut("first", talk.THREE_TWICE, 1, Shuffle(3, 3, 6).first_cut(r=2))
    yield _cut("second", talk.FOUR_ONCE, 2, Shuffle(4, 4, 12).second_cut(r=1, s=2))


FIGURES = (
    phases,
    three_servers,
    naive_assignment,
    coded_assignment,
    decoding,
    batches,
    caching,
    cut_sets,
)

TABULATION = Tabulation[WorkloadConfig, None](
    figures=FIGURES, measured=lambda *_: None, facts=lambda *_: ExampleFacts()
)
