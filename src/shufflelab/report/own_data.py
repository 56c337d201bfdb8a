"""Say in plain words what the tables show about a user's own trace or graph."""

from collections.abc import Mapping, Sequence

import pandas as pd

from shufflelab.crawl.claims import FRN_READ_LITERALLY
from shufflelab.crawl.facts import GraphFacts
from shufflelab.report.checks import every_claim, tally
from shufflelab.report.results import Folder, talk_scale
from shufflelab.report.text import in_words, literal, say, table
from shufflelab.results.facts import Facts
from shufflelab.results.tables import Source
from shufflelab.results.verdicts import AS_RECORDED
from shufflelab.streams.facts import StreamLikeFacts
from shufflelab.streams.metrics import never_seen


def _of_the_theorems(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Leave out our own models, and the literal reading of the FRN line."""
    of_talks = (claim for claim in every_claim() if claim.whose == "talk")
    names = {claim.name for claim in of_talks} - {claim.name for claim in FRN_READ_LITERALLY}
    return verdicts[verdicts.claim.isin(names)]


def show_workloads(workloads: Sequence[Folder], section: str, **headings: str) -> None:
    """Introduce a page's workloads by some of their facts, each given as fact="heading"."""
    facts = {workload.name: workload.facts for workload in workloads}
    numbers = {
        heading: {name: getattr(of_one, fact) for name, of_one in facts.items()}
        for fact, heading in headings.items()
    }
    origins = {name: of_one.describe() for name, of_one in facts.items()}
    table({"what it is": origins} | numbers, "{:,.0f}", "name")
    say(*(f"{one}: {one.facts.note}" for one in workloads if one.facts.note))
    if not workloads:
        say(f"This config has no `{section}:`, so only the “Try it” cells have figures.")


def own_data(workloads: list[Folder]) -> None:
    """Show what was read of each file, how near a shuffle it is, and the config's answers."""
    for workload in workloads:
        if workload.is_recorded:
            say(what_was_read(workload), two_questions(workload))
        answers = workload.table("answers").set_index("question").rename_axis(None)
        if len(answers):
            say(f"The answers for {workload}:")
            table(answers.dropna(axis="columns", how="all").to_dict(), number="{:,.10g}")


def show_talk_scale() -> None:
    """Say how the theorems fare on synthetic graphs of the talk's own sizes."""
    graphs = talk_scale()
    verdicts = pd.concat(graph.claims.verdict for graph in graphs)
    facts = (graph.facts for graph in graphs)
    links = (f"{one.items / 1e9:.1f}" for one in facts if isinstance(one, GraphFacts))
    outcome = "Every claim holds"
    if (verdicts != "holds").any():
        outcome = f"Of {len(verdicts)} verdicts, {tally(verdicts)}"
    say(
        f"In their place we crawled two random graphs, with {in_words(links)} billion links. On "
        "those we tested only Theorems 1 to 4 and the queue of a breadth-first crawl. "
        f"{outcome}, but that says nothing about the real web."
    )


def show_never_seen(facts: Mapping[str, Facts]) -> None:
    """Tell of the workloads, given as {name: facts}, in which some keys never occur."""
    if unseen := never_seen(facts):
        say(
            "**Some keys never occur.** A steep distribution gives its rarest keys a count of 0, "
            "and in a graph some nodes may have no link to them. They still count in n. So fewer "
            "than n keys are seen, and a cache smaller than n can store every key requested."
        )
        table(
            {
                "n": {name: n for name, (_, n) in unseen.items()},
                "never occur": {name: absent for name, (absent, _) in unseen.items()},
            },
            number="{:,.0f}",
        )


def what_was_read(workload: Folder) -> str:
    """Report the rows, or the nodes and links."""
    facts = workload.facts
    assert isinstance(facts, StreamLikeFacts)
    start = f"**{workload}** is {literal(facts.origin)}:"
    if not facts.account:
        return f"{start} in its figures, “recorded” means in its own order, as generated."
    if isinstance(facts, GraphFacts):
        size = f"{facts.nodes:,} nodes and {facts.items:,} links"
        return f"{start} {size}, {facts.loops:,} of them loops."
    return (
        f"{start} {facts.account.rows_read:,} rows read, {facts.account.rows_dropped:,} dropped, "
        f"{facts.distinct_keys:,} distinct keys."
    )


def two_questions(workload: Folder) -> str:
    """Tell "the theorems hold on this data, shuffled" from "they hold in its own order"."""
    claims = _of_the_theorems(workload.claims)
    recorded = claims.source == "recorded"
    return (
        f"- *Do the theorems hold on this data once it is shuffled?* {_answer(claims[~recorded])}\n"
        f"- *Do they hold on this data in its own order?* {_answer(claims[recorded])}"
    )


def miss_ratio_gaps(workload: Folder, source: Source = "recorded") -> dict[str, pd.Series]:
    """Return each model's distance from the measured miss ratio, by cache size."""
    measured = workload.curve("lru_size", "lru", source)
    models = {"Theorem 3": "lru", "Che": "che", "locality-aware": "locality"}
    return {
        name: (workload.curve("lru_size", series) - measured).abs().dropna()
        for name, series in models.items()
    }


def show_miss_ratio_gaps(workloads: Sequence[Folder]) -> None:
    """Tabulate each model's worst error, on the workloads that have an order of their own."""
    gaps = {one.name: miss_ratio_gaps(one) for one in workloads if one.is_recorded}
    worst = {name: {model: gap.max() for model, gap in of.items()} for name, of in gaps.items()}
    by_model = pd.DataFrame(worst).T.dropna(axis="columns", how="all").to_dict()
    table(by_model, "{:.3f}", "worst error in miss ratio")


def _answer(claims: pd.DataFrame) -> str:
    if claims.empty:
        return "There is too little data to ask."
    failing, unsure = (claims[claims.verdict == v] for v in ("fails", "inconclusive"))
    count = f"Of the claims, {tally(claims.verdict)}"
    if len(failing):
        worst = failing.loc[(failing.error / failing.tolerance).idxmax()]
        return (
            f"**No.** {count}. The worst is "
            f"“{worst.claim.removesuffix(AS_RECORDED)}”, off by {worst.error:.3g} where "
            f"{worst.tolerance:g} is allowed."
        )
    if len(unsure):
        return f"**As far as we can tell.** {count}. {unsure.why.iloc[0]}"
    return f"**Yes.** {count}; the largest error is {claims.error.max():.2g}."
