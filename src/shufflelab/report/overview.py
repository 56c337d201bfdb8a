"""The overview's parts, so that its notebook needs one import."""

from shufflelab.report import checks, findings, formulas
from shufflelab.report.own_data import show_talk_scale, two_questions, what_was_read
from shufflelab.report.results import Results, real_data
from shufflelab.report.studies import what_it_is, where_shown
from shufflelab.report.text import say, table
from shufflelab.workloads.subjects import SUBJECTS

_HEADINGS = {
    "talk": "The talks' claims",
    "ours": "Our own formulas, and workloads beyond the talks",
}
_INTRODUCED = ("coded_mapreduce", "streams", "crawls")


class Overview(Results):
    """A build's results. A method that has nothing to show shows nothing."""

    show_statuses = findings.show_statuses
    show_formulas = formulas.show_formula_cards
    show_tolerances = staticmethod(checks.show_tolerances)

    def show_findings(self, topic: str) -> None:
        """Show what became of the talk's statements that one notebook explains."""
        subject = next(each for each in SUBJECTS if each.topic and each.topic.notebook == topic)
        findings.show_what_was_tested(self, subject)
        findings.show_findings(self, self.findings.query("whose == 'talk' and topic == @topic"))

    def show_talk_scale(self) -> None:
        """Say how the streams talk's theorems fare at the sizes of its own graphs."""
        if self.of_kind("stream"):
            show_talk_scale()

    def show_our_findings(self) -> None:
        """Show what we found beyond the talks."""
        findings.show_findings(self, self.findings.query("whose == 'ours'"))
        if self.of_kind("stream"):
            findings.show_real_traces(real_data("stream"))

    def show_other_subjects(self) -> None:
        """Show a section for each topic that the page does not introduce itself."""
        others = self.findings[~self.findings.topic.isin(_INTRODUCED)].query("whose == 'talk'")
        for talk, rows in others.groupby("talk", sort=False):
            say(f"## {talk}")
            findings.show_findings(self, rows)

    def show_workloads(self) -> None:
        """List what was run."""
        columns = {
            "what it is": {w.name: f"{w.facts.kind}: {w.facts.describe()}" for w in self.workloads},
            "its claims": {w.name: checks.tally(w.claims.verdict) for w in self.workloads},
        }
        table(columns, corner="name")
        asked = (study for study in self.studies if study.facts.kind != "survey")
        say("\n".join(f"- {what_it_is(study)} See {where_shown(study)}." for study in asked))
        for workload in self.workloads:
            if workload.facts.is_file:
                say(what_was_read(workload), two_questions(workload))

    def show_checks(self) -> None:
        """Show each cause of a failure once, and then every verdict, folded."""
        checks.show_causes(self.claims)
        for whose, heading in _HEADINGS.items():
            checks.show_all_checks(heading, self.claims[self.claims.whose == whose])
