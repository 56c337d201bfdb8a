import json

import jsonschema
import pytest
from ruamel.yaml import YAML

from shufflelab.base.errors import InputError
from shufflelab.config.schema import schema
from shufflelab.pipeline.layout import workflow_root
from shufflelab.workloads.load import load

STREAM = "{keys: 10, frequency: {law: constant, mean: 2}}"
JOB = "{servers: 3, keys: 3, subfiles: 6, assigned: 2}"
LAUGHS = "a0: &a0 [x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{', '.join([f'*a{level}'] * 9)}]\n" for level in range(10)
)


@pytest.fixture
def read(tmp_path):
    (tmp_path / "t.txt").write_text("a\n")

    def read(text):
        (tmp_path / "c.yaml").write_text(text)
        return load(tmp_path / "c.yaml")

    return read


def stream(more):
    return f"streams: {{s: {{keys: 10, frequency: {{law: constant, mean: 2}}, {more}}}}}"


def graph(out, more="", into="{law: constant, mean: 2}"):
    return f"graphs: {{g: {{nodes: 4, in_degree: {into}, out_degree: {out}, {more}}}}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trails: 3", "trails: unknown key; did you mean 'trials'?"),
        ("Streams: {}", "did you mean 'streams'?"),
        (stream("cache_size: 3"), "streams.s.cache_size: unknown key; did you mean 'cache_sizes'?"),
        (
            graph("{law: zipf, exponnent: 1, mean: 2}"),
            "out_degree.exponnent: unknown key; did you mean 'exponent'?",
        ),
        (
            graph("{law: zipff, mean: 2}"),
            "out_degree: unknown distribution 'zipff'; did you mean 'zipf'?",
        ),
        (graph("{mean: 2}"), "out_degree: needs the key law"),
        (graph("shufled"), "out_degree: 'shufled' is not a choice; did you mean 'shuffled'?"),
        ("streams: {s: {path: t.txt, format: word}}", "did you mean 'words'?"),
        (
            "jobs: {j: {servers: 3, keys: 3, subfiles: 6, assigned: 2, cluster: {dta: 1}}}",
            "did you mean 'data'?",
        ),
        ("jobs: {j: {servers: 3, keys: 3, subfiles: 6}}", "jobs.j.assigned: is missing"),
        (
            "jobs: {j: {servers: 3, keys: 3, subfiles: 6, assigned: 4}}",
            "jobs.j: assigned (4) is more than servers (3)",
        ),
        (
            "jobs: {j: {servers: 1e9, keys: 3, subfiles: 6, assigned: 2}}",
            "servers: must be less than or equal to 1000",
        ),
        ("trials: yes", "trials: 'yes' is not a whole number"),
        ("trials: 2.5", "trials: '2.5' is not a whole number"),
        ("trials: 0", "trials: must be greater than or equal to 1"),
        ("seed: -1", "seed: '-1' is out of range"),
        ("streams: [a, b]", "streams: must contain keys and values"),
        ("streams: {s: }", "streams.s: must contain keys and values"),
        (
            "streams: {s: {}}",
            "streams.s: give either keys and frequency, or a generator, or a path",
        ),
        ("streams: {s: {frequency: {law: constant, mean: 2}}}", "keys is missing"),
        (
            "streams: {s: {keys: 9, frequency: {law: histogram, counts: {1: 2}}}}",
            "given as 2 and 9",
        ),
        (
            "streams: {s: {keys: 9, frequency: {law: constant, mean: .nan}}}",
            "mean: must be a valid number",
        ),
        ("streams: {s: {keys: 9, frequency: {law: constant, mean: 0.01}}}", "add up to 0"),
        ("streams: {s: {keys: 1e12, frequency: {law: constant, mean: 1}}}", "past the limits"),
        ("streams: {s: {path: gone.txt}}", "path 'gone.txt' is not a file"),
        ("streams: {s: {url: 'https://example.org/t.txt'}}", "url and sha256 go together"),
        (stream("column: a"), "column describes a file"),
        (stream("cache_sizes: 1GiB"), "need a trace with each request's size"),
        (stream("cache_sizes: [5, 0]"), "cache_sizes.1: '0' is too small"),
        (stream("warmup: 20"), "leaves none of the 20 requests"),
        (stream("target_disk_io: 1GB"), "needs pair_bytes"),
        (stream("target_miss_ratio: 5"), "not a ratio between 0 and 1"),
        (graph("{law: constant, mean: 3}"), "graphs.g: in_degree sums to 8 but out_degree to 12"),
        ("graphs: {g: {degrees: [[1, 2, 3]]}}", "in_degree sums to 3 but out_degree to 6"),
        (graph("same", "simple: true", "{law: constant, mean: 4}"), "graphs.g: no simple graph"),
        (graph("same", "simple: perhaps"), "simple: must be a valid boolean"),
        (f"jobs: {{Examples: {JOB}}}", "the name 'Examples' is reserved"),
        (f"jobs: {{../up: {JOB}}}", "cannot name a folder"),
        (f"jobs: {{a/b: {JOB}}}", "remove the '/'"),
        (f'jobs: {{"a\\nb": {JOB}}}', "cannot name a folder"),
        (f"jobs: {{a: {JOB}}}\nstreams: {{A: {STREAM}}}", "streams.A: the name is used twice"),
        (f"jobs:\n  a: {JOB}\n  a: {JOB}", 'line 3: "a" is used twice'),
        ("seed: 1\nstreams: {a: [", "line 2: this is not valid YAML"),
        ("seed: !!python/name:os.getcwd ''", "this is not valid YAML"),
        (LAUGHS, "its aliases (*name) stand for more than 1,000,000 values"),
        ("seed: " + "[" * 600 + "]" * 600, "nested more than 20 levels"),
        ("seed: " + "[" * 30 + "]" * 30, "nested more than 20 levels"),
        ("seed: &a [*a]", "nested more than 20 levels"),
        (
            "trials: 1e5\nstreams: {s: {keys: 1e7, frequency: {law: constant, mean: 2}}}",
            "streams.s: 100,000 trials of 20,000,000 items are past the limit",
        ),
        ("streams: {s: {path: 'https://ann:pw@example.org/t?key=1'}}", "'https://example.org/…'"),
        ("figures: {widht: 3}", "figures.widht: unknown key; did you mean 'width'?"),
        (stream("") + "\nsweeps: {a: {off: s}}", "sweeps.a.off: unknown key; did you mean 'of'?"),
        (stream("") + "\nsweeps: {S: {of: s, vary: {keys: [1]}}}", "the name is used twice"),
        (stream("") + "\nsweeps: {a: {of: s, vary: {kees: [1]}}}", "did you mean 'keys'?"),
        ("# nothing", "a config must have keys such as streams:"),
    ],
)
def test_a_refusal_names_the_key_and_the_cure(read, text, message):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert message in str(refusal.value)
    assert "c.yaml" in str(refusal.value)


@pytest.mark.parametrize("number", ["1e6", "1.0e6", "1_000_000", "1000000", "'1E+6'"])
def test_numbers_as_people_write_them(read, number):
    settings = read(f"streams: {{s: {{keys: {number}, frequency: {{law: constant, mean: 1e1}}}}}}")
    assert (settings.streams["s"].keys, settings.streams["s"].frequency.mean) == (10**6, 10)


@pytest.mark.parametrize("name", ["007", "no", "null", "1e3", "2015-04-29", "café $5 <b>"])
def test_a_name_stays_as_typed(read, name):
    assert list(read(f"streams:\n  {name}: {STREAM}").streams) == [name]


def test_values_that_name_data_stay_as_typed(read):
    settings = read("streams: {s: {path: t.txt, where: {code: [007, 2a, null], ok: true}}}")
    assert settings.streams["s"].where == {"code": ("007", "2a", "null"), "ok": ("true",)}


def test_empty_sections_and_anchors(read):
    settings = read(f"\ufeffstreams:\r\njobs:\r\n  a: &job {JOB}\r\n  b: {{<<: *job, keys: 6}}\r\n")
    assert (settings.streams, settings.jobs["b"].keys, settings.jobs["b"].servers) == ({}, 6, 3)


def test_the_stored_schema_is_the_model_s():
    stored = (workflow_root() / "workflow" / "config.schema.json").read_text()
    assert stored == schema(), (
        "run: python -m shufflelab.config.schema > workflow/config.schema.json"
    )


def test_the_schema_takes_the_shipped_config_and_refuses_a_misspelling():
    shipped = YAML(typ="safe").load(workflow_root() / "config.yaml")
    shipped["streams"]["mine"] = {
        "path": "t.csv",
        "column": 2,
        "cache_sizes": [100, "1GiB"],
        "where": {"op": "GET"},
    }
    jsonschema.validate(shipped, json.loads(schema()))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(shipped | {"trails": 3}, json.loads(schema()))
