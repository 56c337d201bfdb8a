"""A flag of lru, spill or crawl does what it says, or is refused with a cure that works."""

import shlex

import pytest

LOOP = " / ".join(map(str, list(range(20)) * 5))
SIZED = "key,size / a,100 / b,800 / a,100 / c,100 / a,100 / b,800"
DISTINCT = " / ".join(map(str, range(10_000)))
RING = "1 2 / 1 3 / 2 3 / 2 1 / 3 1 / 3 2"
COUNTS = "frequency,keys / 3,4"
DEGREES = "in_degree,out_degree,nodes / 2,2,3"
BYTES = "--column key --size-column size"


def test_sizes_in_thousands_and_in_shares(ask):
    assert ask("lru", LOOP, "--sizes", "10k,1.5M,10%,1%")["size"] == "10000 1500000 2 1"
    assert "bytes" not in ask.stderr
    answer = ask("lru", SIZED, *BYTES.split(), "--sizes", "25%,1k", name="t.csv")
    assert (answer["size"], answer["misses"]) == ("250 1000", "4 3")
    assert ask("lru", COUNTS, "--histogram", "--sizes", "50%")["size"] == "2"
    assert ask("spill", LOOP, "--buffers", "1k")["buffer"] == "1000"


@pytest.mark.parametrize(
    ("lines", "flags", "count"),
    [
        (LOOP, "--sizes 20 --policies fifo", 10),
        (LOOP, "--target-miss-ratio 0.5", 10),
        (COUNTS, "--histogram", 1),
        (SIZED + " / c,100" * 4, f"{BYTES} --sizes 1kB", 1),
        (SIZED + " / c,100" * 4, f"{BYTES} --target-miss-ratio 0.5", 1),
    ],
)
def test_a_warmup_may_be_a_share_of_the_requests(ask, lines, flags, count):
    share, whole, none = (
        ask("lru", lines, *flags.split(), "--warmup", warmup, name="t.csv")
        for warmup in ("10%", count, 0)
    )
    assert share == whole != none


def test_on_a_loop_another_policy_beats_a_larger_cache(ask):
    answer = ask("lru", LOOP, "--sizes", "19", "--policies", "FIFO,lru", "--policies", "optimal")
    assert list(answer)[4:] == [
        "fifo_misses",
        "fifo_miss_ratio",
        "optimal_misses",
        "optimal_miss_ratio",
    ]
    assert (answer["misses"], answer["fifo_misses"], answer["optimal_misses"]) == (
        "100",
        "100",
        "24",
    )
    seeded = (ask("lru", LOOP, "--policies", "random", "--seed", seed) for seed in (1, 2))
    assert len({answer["random_misses"] for answer in seeded}) == 2


@pytest.mark.parametrize(
    ("lines", "flags", "column"),
    [(DISTINCT, (), "buffer"), ("frequency,keys / 1,10000", ("--histogram",), "model_buffer")],
    ids=["trace", "histogram"],
)
def test_a_larger_target_allows_more_merge_passes(ask, lines, flags, column):
    # With no key repeated, the input and output are 2 MB, and each pass takes 2 MB more.
    target = (*flags, "--pair-bytes", "100", "--target-disk-io", "4MB,6MB")
    assert ask("spill", lines, *target)[column] == "100 22"
    assert ask("spill", lines, *target, "--merge-factor", "7")[column] == "1429 205"


def test_disk_io_counts_every_merge_pass(ask):
    answer = ask("spill", DISTINCT, "--pair-bytes", "1", "--buffers", "1,10,99,100")
    assert (answer["merge_passes"], answer["disk_bytes"]) == (" 3 2 1", " 80000 60000 40000")
    assert "merge" not in ask.stderr
    assert ask("spill", DISTINCT, "--buffers", "100", "--merge-factor", "4")["merge_passes"] == "4"


def test_a_star_has_no_model_s_peak(ask):
    answer = ask("crawl", " / ".join(f"0 {leaf}" for leaf in range(1, 300)), "--start", "0")
    assert (answer["peak_frontier"], answer["model_peak_frontier"]) == ("299", "")
    assert "giant component" in ask.stderr
    star = "in_degree,out_degree,nodes / 0,9,1 / 1,0,9"
    assert ask("crawl", star, "--histogram")["model_peak_frontier"] == ""
    assert "giant component" in ask.stderr


def test_a_random_start_is_announced_with_its_seed(ask):
    ask("crawl", RING, "--seed", "7")
    assert "random" in ask.stderr
    assert "(seed 7)" in ask.stderr
    ask("crawl", RING, "--start", "1")
    assert "seed" not in ask.stderr


def test_a_start_may_hold_a_comma(ask):
    links = "https://example.org/p,1\tb / b\tc / d,2\te"
    assert ask("crawl", links, "--start", "https://example.org/p,1")["crawled"] == "3"
    assert ask("crawl", links, "--start", '"d,2",b')["crawled"] == "4"
    assert "'https://example.org/p,2'" in ask("crawl", links, "--start", "https://example.org/p,2")


@pytest.mark.parametrize(
    ("lines", "refused", "message", "cured"),
    [
        (SIZED, f"lru {BYTES} --sizes 1,500MB", "1500MB", f"{BYTES} --sizes 1500MB"),
        (SIZED, f"lru {BYTES} --sizes 1,2GB", "repeat", f"{BYTES} --sizes 1 --sizes 2GB"),
        (LOOP, "lru --sizes 1,024", "write 1024", "--sizes 1024"),
        (LOOP, "lru --sizes ''", "whole number", "--sizes 1000"),
        (LOOP, "lru --sizes 0%", "at least 1", "--sizes 1"),
        (LOOP, "lru --sizes 1MB", "in objects", "--sizes 1M"),
        (LOOP, "lru --warmup 100%", "lower --warmup", "--warmup 99%"),
        (LOOP, "lru --seed 1", "add --policies random", "--seed 1 --policies random"),
        (
            LOOP,
            "lru --policies arc",
            "fifo, random, sieve, s3fifo, optimal",
            "--policies fifo,random,optimal",
        ),
        (LOOP, "lru --models --target-miss-ratio 1", "--sizes", "--models --sizes 1"),
        (LOOP, "lru --policies fifo --target-miss-ratio 1", "remove", "--target-miss-ratio 1"),
        (SIZED, f"lru {BYTES} --models", "--cache-unit", f"{BYTES} --models --cache-unit objects"),
        (
            SIZED,
            f"lru {BYTES} --policies fifo",
            "--cache-unit objects",
            f"{BYTES} --policies fifo --cache-unit objects",
        ),
        (COUNTS, "lru --histogram --policies sieve", "only fifo and random", "--histogram"),
        (COUNTS, "lru --histogram --sizes 1MB", "no unit", "--histogram --sizes 1"),
        (COUNTS, "spill --histogram --buffers 1 --models", "remove", "--histogram --buffers 1"),
        (LOOP, "spill --buffers 10%", "key-value pairs, or bytes", "--buffers 10"),
        (LOOP, "spill --buffers 1 --merge-factor 1", "least 2", "--buffers 1 --merge-factor 2"),
        (
            LOOP,
            "spill --pair-bytes 1 --target-disk-io 1,500MB",
            "1500MB",
            "--pair-bytes 1 --target-disk-io 1500MB",
        ),
        (
            LOOP,
            "spill --pair-bytes 1 --target-disk-io 1MB --models",
            "--buffers",
            "--pair-bytes 1 --buffers 1 --models",
        ),
        (RING, "crawl --start 1 --seed 1", "remove --start", "--seed 1"),
        (RING, "crawl --order dfs", "bfs, frn, lifo", "--order LIFO"),
        (DEGREES, "crawl --histogram --seed 1", "remove", "--histogram"),
        (DEGREES, "crawl --histogram --order lifo", "use bfs", "--histogram --order bfs"),
    ],
)
def test_a_refusal_s_cure_works(ask, lines, refused, message, cured):
    command, *flags = shlex.split(refused)
    name = "t.csv" if lines == SIZED else "t.txt"
    assert message in ask(command, lines, *flags, name=name)
    assert isinstance(ask(command, lines, *shlex.split(cured), name=name), dict)


@pytest.mark.parametrize(
    ("lines", "typed", "series"),
    [
        (LOOP, "lru --models --policies optimal", {"lru", "che", "locality", "optimal"}),
        (SIZED, f"lru {BYTES} --target-miss-ratio 0.5,0", {"requests", "bytes"}),
        (SIZED, f"lru {BYTES} --cache-unit objects", {"lru"}),
        (COUNTS, "lru --histogram --target-miss-ratio 0.5", {"lru"}),
        (LOOP, "spill --buffers 5,50 --models", {"spill", "locality"}),
        (LOOP, "spill --pair-bytes 1 --target-disk-io 1,200", {"spill"}),
        (COUNTS, "spill --histogram --pair-bytes 1 --target-disk-io 30", {"spill"}),
        (RING, "crawl --order lifo", {"lifo"}),
        ("1 2", "crawl --start 1", {"bfs"}),
        (DEGREES, "crawl --histogram --order frn", {"frn"}),
    ],
)
def test_a_plot_holds_the_answer_and_leaves_it_as_it_was(
    ask, tmp_path, monkeypatch, lines, typed, series
):
    from shufflelab.cli import plots

    drawn, save = [], plots.save
    monkeypatch.setattr(
        plots, "save", lambda *arguments: (drawn.append(arguments[1]), save(*arguments))
    )
    (command, *flags), name = typed.split(), "t.csv" if lines == SIZED else "t.txt"
    answer = ask(command, lines, *flags, "--plot", tmp_path / "p.svg", name=name)
    assert answer == ask(command, lines, *flags, name=name)
    assert "<svg" in (tmp_path / "p.svg").read_text()
    assert set(drawn[0].series) == series
    recorded = drawn[0][drawn[0].source == "recorded"].value.round(5).tolist()
    for column in answer.keys() & {"miss_ratio", "optimal_miss_ratio", "pairs", "peak_frontier"}:
        assert {round(float(value), 5) for value in answer[column].split()} <= set(recorded)


@pytest.mark.parametrize("command", ["lru", "crawl", "spill --buffers 1"])
@pytest.mark.parametrize(("path", "message"), [("p.jpg", ".png"), ("no/p.png", "make it first")])
def test_a_bad_plot_is_refused_before_the_file_is_read(cli, tmp_path, command, path, message):
    status, _, stderr = cli(*command.split(), tmp_path / "absent.txt", "--plot", tmp_path / path)
    assert status == 2
    assert message in stderr
