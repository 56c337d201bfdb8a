"""In one process, the output is that of a plain count or sort, however the input is cut."""

import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.coded.engine import inputs, output, phases
from shufflelab.coded.engine.jobs.sort import Sort
from shufflelab.coded.engine.jobs.wordcount import WordCount
from shufflelab.coded.engine.settings import SCHEMES, Race
from shufflelab.coded.engine.world import World

SPACES = [chr(c) for c in range(sys.maxunicode + 1) if chr(c).isspace()]
SHAPES = [(servers, repeat) for servers in range(1, 7) for repeat in range(1, servers + 1)]
RACES = [(servers, r, p) for servers, r in SHAPES for p in range(r + 1, servers + 1)]
# à and … end in the bytes of a no-break space and of NEL; U+200B looks like a space and is not.
LETTERS = ["a", "b", "à", "Å", "…", "語", "😀", "\0", "\ufeff", "\u200b"]


def run(job, paths, servers, repeat, scheme="coded", race=None):
    world, result = World(servers), paths[0].with_name("out")
    report = phases.run(
        world, job, paths, repeat, scheme, lambda parts: output.write(world, result, parts), race
    )
    return result.read_bytes(), report


def written(folder, contents):
    paths = [Path(folder, str(number)) for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    return paths


def test_the_separators_are_those_of_str_split():
    everything = "".join(map(chr, [*range(0xD800), *range(0xE000, sys.maxunicode + 1)]))
    assert [found.decode() for found in inputs.WHITESPACE.findall(everything.encode())] == SPACES


@pytest.mark.parametrize("scheme", SCHEMES)
@given(
    texts=st.lists(
        st.text(st.sampled_from(LETTERS) | st.sampled_from(SPACES)), min_size=1, max_size=3
    ),
    shape=st.sampled_from(SHAPES),
    block=st.sampled_from([1, 2, 5, 1000]),
)
def test_word_count_equals_a_counter(plain_count, scheme, texts, shape, block):
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(inputs, "_BLOCK", block):
        paths = written(folder, [text.encode() for text in texts])
        assert run(WordCount(), paths, *shape, scheme)[0] == plain_count(*paths)


@pytest.mark.parametrize("scheme", SCHEMES)
@given(
    files=st.lists(
        st.lists(st.tuples(*[st.sampled_from(b"\x00\x0a\x7f\x80\xff")] * 3)), min_size=1, max_size=3
    ),
    shape=st.sampled_from(SHAPES),
)
def test_sort_equals_sorted(plain_sort, scheme, files, shape):
    # Keys differ in their first, eighth or last byte; what follows falls, to expose a moved tie.
    contents = [
        b"".join(
            bytes([first, *b"middle", eighth, 0, last, 255 - file, 255 - place]).ljust(100)
            for place, (first, eighth, last) in enumerate(keys)
        )
        for file, keys in enumerate(files)
    ]
    with tempfile.TemporaryDirectory() as folder:
        paths = written(folder, contents)
        assert run(Sort(), paths, *shape, scheme)[0] == plain_sort(*paths)


@pytest.mark.parametrize(("servers", "repeat"), SHAPES)
@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("", ""),
        ("\ufeff", ""),
        ("\ufeffa b\r\na", "a\t2\nb\t1\n"),
        ("語" * 500, "語" * 500 + "\t1\n"),
        ("the\u3000" * 500 + "é", "the\t500\né\t1\n"),
    ],
    ids=["empty", "mark alone", "mark", "one long word", "skewed"],
)
def test_awkward_texts(tmp_path, servers, repeat, text, counted):
    paths = written(tmp_path, [text.encode()])
    assert run(WordCount(), paths, servers, repeat)[0] == counted.encode()


@pytest.mark.parametrize("place", range(10))
def test_every_key_byte_is_unsigned_and_ties_keep_their_order(tmp_path, place):
    def records(*pairs):
        return b"".join((bytes(place) + bytes([key])).ljust(10) + 90 * mark for key, mark in pairs)

    mixed = records((0x80, b"z"), (0x7F, b"z"), (0x0A, b"z"), (0x80, b"a"), (0x0A, b"a"))
    wanted = records((0x0A, b"z"), (0x0A, b"a"), (0x7F, b"z"), (0x80, b"z"), (0x80, b"a"))
    assert run(Sort(), written(tmp_path, [mixed]), 3, 2)[0] == wanted


@given(
    words=st.lists(
        st.tuples(
            st.sampled_from(["", "123456", "1234567", "12345678"]),
            st.text("\0\x08\x1ba", max_size=3),
        )
    ),
    times=st.sampled_from([1, 10, 123]),
)
def test_words_that_differ_late_or_by_a_zero_byte(plain_count, words, times):
    with tempfile.TemporaryDirectory() as folder:
        paths = written(folder, ["".join(f"{stem}{end} " for stem, end in words).encode() * times])
        assert run(WordCount(), paths, 3, 2)[0] == plain_count(*paths)


def test_every_character_is_a_space_or_a_letter_as_in_python(tmp_path, plain_count):
    codes = [*range(0xD800), *range(0xE000, 0x11000), sys.maxunicode]
    paths = written(tmp_path, ["".join(f"x{chr(code)}y " for code in codes).encode()])
    assert run(WordCount(), paths, 3, 1)[0] == plain_count(*paths)


def test_a_word_ends_with_its_file(tmp_path):
    paths = written(tmp_path, [b"ab", b"", "\ufeffcd ab".encode()])
    assert run(WordCount(), paths, 3, 2)[0] == b"ab\t2\ncd\t1\n"


def test_the_book(real_data, tmp_path, cli, plain_count):
    book, result = real_data / "alice.txt", tmp_path / "counts"
    assert cli("shuffle", book, "--servers", 5, "--repeat", 3, "--output", result)[0] == 0
    assert result.read_bytes() == plain_count(book)
    assert {"Alice\t221", "the\t1664"} < set(result.read_text("utf-8").splitlines())


@pytest.mark.parametrize("repeat", [1, 2, 3, 5])
def test_loads_follow_the_talk(tmp_path, repeat):
    size = 3_000_000
    paths = written(tmp_path, [np.random.default_rng(0).bytes(size)])
    loads = {s: run(Sort(), paths, 6, repeat, s)[1].payload_bytes / size for s in SCHEMES}
    expected = {
        "conventional": 5 / 6,
        "uncoded": 1 - repeat / 6,
        "coded": (1 - repeat / 6) / repeat,
    }
    assert loads == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("scheme", ["uncoded", "coded"])
@given(shape=st.sampled_from(RACES), seed=st.integers(0, 99), size=st.sampled_from([0, 1, 300]))
def test_the_output_is_the_same_whoever_wins(plain_sort, plain_count, scheme, shape, seed, size):
    servers, repeat, assigned = shape
    rng = np.random.default_rng(seed)
    records = rng.integers(256, size=(size, 100), dtype=np.uint8)
    records[:, :10] = rng.integers(20, size=(size, 1))  # ties, which must keep their order
    text = " ".join(f"é{n}" for n in rng.zipf(1.5, size))
    with tempfile.TemporaryDirectory() as folder:
        paths = written(folder, [records.tobytes(), text.encode()])
        for job, path, plain in (
            (Sort(), paths[0], plain_sort),
            (WordCount(), paths[1], plain_count),
        ):
            assert run(job, [path], servers, repeat, scheme, Race(assigned, seed))[0] == plain(path)


def test_in_one_process_the_seed_decides_the_race(tmp_path):
    paths = written(tmp_path, [np.random.default_rng(0).bytes(200_000)])
    loads = [run(Sort(), paths, 5, 3, race=Race(4, seed))[1].payload_bytes for seed in (1, 1, 2)]
    assert loads[0] == loads[1] != loads[2]


def test_the_talk_s_race_sorts_within_a_tenth_of_the_limit(tmp_path):
    size = 6_000_000
    paths = written(tmp_path, [np.random.default_rng(0).bytes(size)])
    limit = size * (1 - 5 / 10) / 5
    packed, unpacked = (run(Sort(), paths, 10, 5, race=Race(7, pack=p))[1] for p in (None, False))
    assert 0.99 * limit < packed.payload_bytes < 1.1 * limit < unpacked.payload_bytes
    assert packed.packed_bytes > unpacked.packed_bytes == 0


def test_padding_is_what_uneven_values_cost(tmp_path):
    # Equal keys all go to server 2, so there is nothing to XOR its missing third with.
    _, report = run(Sort(), written(tmp_path, [bytes(3000)]), 3, 2)
    assert (report.payload_bytes, report.padding_bytes) == (1000, 500)
    assert report.intermediate_bytes == 3000
