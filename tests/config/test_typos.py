import pytest

from shufflelab.base.errors import InputError
from shufflelab.config.parsing import parse
from shufflelab.workloads.load import load

FREQUENCY = "frequency: {law: constant, mean: 2}"
STREAM = f"streams:\n  s:\n    keys: 100\n    {FREQUENCY}\n"
CONFIG = f"""\
seed: 1
streams:
  a: {{keys: 10, {FREQUENCY}}}
  # A comment: it has no indent of its own.
  b: {{keys: 10, {FREQUENCY}}}

  c:  # in bursts
    keys: 10
    {FREQUENCY}
    cache_sizes:
      - 1
      - 2
    locality: {{window: 0.5}}
  d:
    keys: 10
    {FREQUENCY}
trials: 2
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "c.yaml"


@pytest.fixture
def refusal(path):
    def refusal(text):
        path.write_text(text)
        with pytest.raises(InputError) as error:
            load(path)
        return str(error.value).removeprefix(str(path))

    return refusal


@pytest.mark.parametrize(
    ("text", "where", "fix"),
    [
        (f"streams: {{s: {{keys: 10,000, {FREQUENCY}}}}}", "line 1", "10000"),
        (f"streams: {{s: {{keys: 10, 000, {FREQUENCY}}}}}", "line 1", "10000"),
        (f"streams: {{s: {{{FREQUENCY}, keys: 1,000,000}}}}", "line 1", "1000000"),
        ("jobs: {j: {subfiles: 1,200}}", "line 1", "1200, or [1, 200] for a list"),
        (STREAM.replace("mean: 2", "mean: 1,000.5"), "line 4", "1000.5"),
        (STREAM.replace("mean: 2", "mean: 2,5"), "line 4", "2.5, or [2, 5] for a list"),
        (STREAM.replace("100", "10,000"), "streams.s.keys", "10000"),
        (STREAM + "    pair_bytes: 1,024B", "streams.s.pair_bytes", "1024B"),
        (STREAM + "    cache_sizes:\n      - 1,000", "cache_sizes.0", "1000"),
        (STREAM + "    cache_sizes: 10,20,30", "cache_sizes.0", "[10, 20, 30] for a list"),
        ("figures:\n  width: 3,05", "figures.width", "3.05"),
        ("trials: 1,000", "trials", "1000"),
        ("graphs: {g: {generator: path_graph, args: {n: 1,000}}}", "line 1", "1000"),
        (
            "graphs:\n  g:\n    generator: path_graph\n    args:\n      n: 1,500",
            "args.n",
            "1500, or [1, 500] for a list",
        ),
        (
            "streams:\n  s:\n    generator: mine.py:f\n    args:\n      n: 10,000",
            "line 5",
            "10000, or put it in quotes if it is text",
        ),
    ],
)
def test_a_number_with_a_comma_is_spelt_out(refusal, text, where, fix):
    message = refusal(text)
    assert f"{where}: " in message
    assert message.endswith(f"has a comma, which a number cannot have; write {fix}")


@pytest.mark.parametrize(
    ("items", "number"),
    [
        ("1,000", "1000"),
        ("1,024", "1024"),
        ("10,000, 20,000", "10000"),
        ("5, 1,500,000", "1500000"),
        ("1,100,1,000", "1000"),
        ("1,500, 2,500", "1500"),
        ("1,024MB", "1024MB"),
    ],
)
@pytest.mark.parametrize(
    "line", ["    cache_sizes: [{}]", "sweeps: {{a: {{of: s, vary: {{keys: [{}]}}}}}}"]
)
def test_thousands_in_a_list_are_not_read_as_items(refusal, line, items, number):
    message = refusal(STREAM + line.format(items))
    assert message.startswith(", line 5: ")
    assert f"several items of the list; write {number}," in message


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a: [100,200]", ["100", "200"]),
        ("a: [1,10,100, 1000]", ["1", "10", "100", "1000"]),
        ("a: [[1,200], [2,300]]", [["1", "200"], ["2", "300"]]),
        ("a: [0,0.5,1,0]", ["0", "0.5", "1", "0"]),
        ("a: [1, 007,008]", ["1", "007", "008"]),
        ("a: [1,'000']", ["1", "000"]),
        ("a: {where: {code: [100,007]}}", {"where": {"code": ["100", "007"]}}),
        ("a: {1: 500,200: 3}", {"1": "500", "200": "3"}),
        ("a: {args: {n: '10,000'}}", {"args": {"n": "10,000"}}),
        ("a:\n  label: 10,000", {"label": "10,000"}),
        ("a: [mine.py:f, b:c]", ["mine.py:f", "b:c"]),
        ("a: {generator: mine.py:f, keys: }", {"generator": "mine.py:f", "keys": None}),
    ],
)
def test_commas_and_colons_that_are_meant_are_kept(path, text, value):
    path.write_text(text)
    assert parse(path) == {"a": value}


@pytest.mark.parametrize(
    ("text", "where", "fix"),
    [
        (f"streams: {{s: {{keys:20000, {FREQUENCY}}}}}", "line 1", "keys: 20000"),
        (STREAM.replace("law: ", "law:"), "line 4", "law: constant"),
        (STREAM.replace("keys: ", "keys:"), "line 3", "keys: 100"),
        (STREAM.replace("frequency: ", "frequency:"), "line 4", "frequency: …"),
        (STREAM + "    trials:5\n", "line 5", "trials: 5"),
        (STREAM + "    trials:5\n\n    # why\n    warmup: 1\n", "line 5", "trials: 5"),
        (STREAM + "    locality:\n      window:0.1\n", "streams.s.locality", "window: 0.1"),
        ("streams:\n  s:\n    frequency:\n      law:zipf\n", "streams.s.frequency", "law: zipf"),
        ("streams: {s: {keys: 5, frequency:{law: zipf}}}", "line 1", "frequency: …"),
        ("streams: {s: {url:https://ann:secret@example.org/t}}", "line 1", "url: …"),
        ("trials:5", "", "trials: 5"),
    ],
)
def test_a_colon_needs_a_space(refusal, text, where, fix):
    assert refusal(text).endswith(f"{where}: a space is missing after the colon; write '{fix}'")


def reindented(number, change):
    lines = CONFIG.splitlines()
    lines[number - 1] = change(lines[number - 1])
    return "\n".join(lines)


@pytest.mark.parametrize("number", [2, 3, 5, 7, 8, 9, 10, 12, 13, 14, 15, 16, 17])
def test_a_line_indented_too_far_is_named(refusal, number):
    message = refusal(reindented(number, lambda line: " " + line))
    assert message.startswith(f", line {number}: this line's indent")
    assert "differs from the lines around it" in message


@pytest.mark.parametrize("number", [3, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16])
def test_a_line_indented_too_little_is_named(refusal, number):
    message = refusal(reindented(number, lambda line: line[1:]))
    # YAML joins the next item to an item that is indented less, so that one is named.
    assert message.startswith(f", line {12 if number == 11 else number}: this line's indent")


def test_a_wrong_indent_is_compared_with_its_neighbour(refusal):
    assert refusal(reindented(5, lambda line: " " + line)) == (
        ", line 5: this line's indent of 3 spaces differs from the lines around it "
        "(line 3 has 2); line it up with the other entries of its level"
    )


@pytest.mark.parametrize("number", [3, 5, 8, 9, 13, 16])
def test_a_tab_is_named(refusal, number):
    message = refusal(reindented(number, lambda line: "\t" + line.lstrip()))
    assert message.startswith(f", line {number}: this line has a tab")


@pytest.mark.parametrize("line", ["keys: 1: 2", "keys 10", "keys: [10", "keys: {a: 1}}"])
def test_other_errors_are_not_blamed_on_the_indent(refusal, line):
    assert "this is not valid YAML" in refusal(reindented(8, lambda _: f"    {line}"))


def test_every_use_of_a_removed_workload_is_reported_at_once(refusal):
    uses = (
        "sweeps: {skew: {of: zipf, vary: {keys: [1, 2]}}, typo: {of: aa, vary: {keys: [1]}}}\n"
        "comparisons: {many: [a, b, zipf], pair: [a, zipf]}"
    )
    missing = "this config has no workload named 'zipf'. If you removed it, remove"
    assert refusal(CONFIG + uses).removeprefix(": ").split("\n  ") == [
        f"sweeps.skew: {missing} this sweep too.",
        "sweeps.typo: this config has no workload named 'aa'; did you mean 'a'? "
        "If you removed it, remove this sweep too.",
        f"comparisons.many: {missing} it from this comparison too.",
        f"comparisons.pair: {missing} this comparison too.",
        "The config's workloads are a, b, c, d.",
    ]


def test_a_workload_cannot_take_the_name_of_the_index(refusal):
    assert "the name 'README.md' is reserved" in refusal(STREAM.replace("  s:", "  README.md:"))


PASTED = f"mine: {{keys: 5, {FREQUENCY}}}\n"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (STREAM + PASTED, "mine: this looks like a workload; put it under streams: and"),
        (f"{STREAM}comparisons:\n  {PASTED}", "mine: this looks like a workload; put it under str"),
        (f"graphs:\n  {PASTED}", "frequency: unknown key here; only workloads under streams: have"),
        (STREAM.replace("\n", f"\n{PASTED}", 1), "line 2: this line needs an indent of 2"),
        (STREAM + STREAM, "used twice; merge the two"),
        (STREAM + "    cache_sizes: [100, 2,500]", "write 2500"),
    ],
)
def test_a_line_that_is_pasted_or_typed_carelessly_gets_advice(refusal, text, advice):
    assert advice in refusal(text)


def test_a_missing_space_in_a_list_is_offered_both_readings(refusal):
    message = refusal(STREAM + "    cache_sizes: [10, 50,100]")
    assert "write 50100" in message and "50, 100" in message
