"""One server to a rank, on this machine's loopback."""

import csv
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

MULTICAST = "--multicast lo --link 1Gbit/s"
linux = pytest.mark.skipif(sys.platform != "linux", reason="multicast needs Linux")


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(5)
    Path("records").write_bytes(random.bytes(600_000))
    Path("others").write_bytes(random.bytes(600_000))
    Path("book").write_text("\u2003".join(f"語{n}" for n in random.zipf(1.3, 20_000)), "utf-8")
    Path("empty").touch()


@pytest.fixture
def shuffle(mpiexec, with_defaults):
    """Run the command on each rank, after the Python in `first`, which can rig a fault."""

    def run(ranks, line, first=""):
        program = "\n".join(
            [
                "import os, sys; RANK = int(os.environ['PMI_RANK'])",
                dedent(first),
                "from shufflelab.cli import main; sys.exit(main())",
            ]
        )
        options = with_defaults(f"--csv {line}", servers=ranks, repeat=2, output="out")
        return mpiexec(ranks, "-c", program, "shuffle", *options)

    return run


def rows(done):
    assert done.returncode == 0, done.stderr
    table = csv.DictReader(done.stdout.splitlines())
    return {row.pop("scheme"): {name: float(cell) for name, cell in row.items()} for row in table}


def left_behind():
    return {path.name for path in Path().iterdir()} - {"records", "others", "book", "empty"}


@pytest.mark.parametrize("carrier", ["", pytest.param(MULTICAST, marks=linux)])
@pytest.mark.parametrize(("servers", "repeat"), [(1, 1), (3, 1), (3, 3), (4, 2), (5, 3)])
def test_sort_equals_sorted(shuffle, plain_sort, carrier, servers, repeat):
    done = shuffle(servers, f"records empty others --job sort --repeat {repeat} {carrier}")
    coded = rows(done)["coded"]
    assert Path("out").read_bytes() == plain_sort(Path("records"), Path("others"))
    assert len(done.stdout.splitlines()) == 4
    copies = (coded["sent_bytes"] - coded["repaired_bytes"]) / (1 if carrier else repeat)
    assert copies == pytest.approx(coded["payload_bytes"], rel=0.01)
    assert coded["repaired_bytes"] <= coded["payload_bytes"] / 2
    assert left_behind() == {"out"}


@pytest.mark.parametrize("carrier", ["", pytest.param(MULTICAST, marks=linux)])
@pytest.mark.parametrize("file", ["book", "empty"])
def test_word_count_is_as_in_one_process(shuffle, cli, plain_count, carrier, file):
    spread = rows(shuffle(4, f"{file} {carrier}"))
    assert Path("out").read_bytes() == plain_count(Path(file))
    _, printed, _ = cli("shuffle", file, "--servers", 4, "--repeat", 2, "--output", "one", "--csv")
    for row in csv.DictReader(printed.splitlines()):
        assert spread[row["scheme"]]["payload_bytes"] == int(row["payload_bytes"])


@pytest.mark.parametrize("carrier", ["", pytest.param(MULTICAST, marks=linux)])
@pytest.mark.parametrize(("repeat", "assigned"), [(1, 5), (3, 4)])
def test_a_real_race_gives_the_same_output(shuffle, plain_sort, carrier, repeat, assigned):
    line = f"records others --job sort --repeat {repeat} --assigned {assigned} --pack {carrier}"
    coded = rows(shuffle(5, line))["coded"]
    assert Path("out").read_bytes() == plain_sort(Path("records"), Path("others"))
    assert repeat <= coded["maps"] / coded["subfiles"] <= assigned


def test_a_stalled_rank_loses_the_race_and_skips_what_is_done(mpiexec):
    """Rank 0's first map lasts until the others have mapped everything, so no clock decides."""
    Path("book").write_text("".join(f"{n:02}\n" for n in range(24)))
    program = """
        import os, sys, time
        from pathlib import Path
        from shufflelab.coded.engine import mapping, mpi
        from shufflelab import map_reduce
        rank, clock = os.environ["PMI_RANK"], time.perf_counter

        def all_to_all(world, rows, all_to_all=mpi.MpiWorld.all_to_all):
            if sys._getframe(1).f_code.co_name == "race":  # it follows a rank's last notice
                Path(f"finished-{rank}").touch()
            return all_to_all(world, rows)
        mpi.MpiWorld.all_to_all = all_to_all

        def mapper(line):
            if rank == "0":
                while len(list(Path().glob("finished-[12]"))) < 2:
                    time.sleep(0.01)
                time.perf_counter = lambda: clock() + 3600
            yield 0, line

        def raced(*arguments, raced=mapping.raced):
            phase = raced(*arguments)
            Path(f"holders-{rank}").write_text(str(set(phase.holders)))
            return phase
        mapping.raced = raced
        done = map_reduce("book", mapper, lambda _, v: "".join(v), servers=3, repeat=2, assigned=3)
        if done.results:
            print(done.results[0], done.report.maps)
    """
    done = mpiexec(3, "-c", dedent(program))
    lines, maps = done.stdout.split()
    assert lines == Path("book").read_text().replace("\n", ""), done.stderr
    assert int(maps) <= 50
    assert [Path(f"holders-{rank}").read_text() for rank in range(3)] == ["{(1, 2)}"] * 3


def test_ranks_started_with_a_pmi_port_join(mpiexec, plain_sort):
    line = "shuffle records --job sort --servers 3 --repeat 2 --output out --csv"
    coded = rows(mpiexec(3, "-m", "shufflelab", *line.split(), flags=["-pmi-port"]))["coded"]
    assert coded["sent_bytes"] > 1.9 * coded["payload_bytes"]  # by unicast, so between ranks
    assert Path("out").read_bytes() == plain_sort(Path("records"))


def test_no_message_is_above_the_limit(shuffle, plain_sort):
    Path("records").write_bytes(Path("others").read_bytes()[:3000])
    spy = """
        from mpi4py import MPI
        from shufflelab.coded.engine.mpi import MpiWorld

        class Spy(MPI.Intracomm):
            def Isend(self, message, *rest):
                with open(f"sizes{RANK}", "a") as file:
                    print(len(message), file=file)
                return super().Isend(message, *rest)

        def start(self, *arguments, start=MpiWorld.__init__):
            start(self, *arguments)
            self._communicator = Spy(self._communicator)
        MpiWorld.__init__ = start
    """
    assert rows(shuffle(3, "records --job sort --largest-message 64", spy))
    assert Path("out").read_bytes() == plain_sort(Path("records"))
    assert max(int(n) for path in Path().glob("sizes*") for n in path.read_text().split()) == 64


def test_a_rank_opens_only_its_own_subfiles(shuffle):
    for name in "abc":
        Path(name).write_text(f"{name} " * 50)
    spy = """
        def watch(event, details):
            if event == "open" and str(details[0]) in ("a", "b", "c"):
                os.mkdir(f"opened-{RANK}{details[0]}")
        sys.addaudithook(watch)
    """
    assert rows(shuffle(3, "a b c --scheme coded", spy))
    opened = {path.name[-2:] for path in Path().glob("opened-*")}
    assert opened == {"0a", "1a", "0b", "2b", "1c", "2c"}


@linux
@pytest.mark.parametrize(
    ("fault", "warned"),
    [("number % 50 == 0 and datagram[:-1] + bytes([datagram[-1] ^ 1])", False), ("b'?'", True)],
    ids=["some damaged", "all lost"],
)
def test_multicast_is_repaired(shuffle, plain_sort, fault, warned):
    rig = f"""
        from shufflelab.coded.engine import datagrams
        def pack(job, sender, number, data, pack=datagrams.pack):
            datagram = pack(job, sender, number, data)
            return {fault} or datagram
        datagrams.pack = pack
    """
    done = shuffle(3, f"records --job sort --scheme coded {MULTICAST}", rig)
    assert rows(done)["coded"]["repaired_bytes"] > 0
    assert Path("out").read_bytes() == plain_sort(Path("records"))
    assert ("Multicast lost many datagrams" in done.stderr) == warned


@linux
def test_two_jobs_share_a_multicast_address(shuffle, plain_sort):
    slowly = "--job sort --scheme coded --multicast lo --link 100kB/s"  # so that they overlap
    names = ["records", "others"]
    with ThreadPoolExecutor() as pool:
        jobs = pool.map(lambda name: shuffle(3, f"{name} --output {name}.out {slowly}"), names)
    for name, done in zip(names, jobs, strict=True):
        assert rows(done)
        assert Path(f"{name}.out").read_bytes() == plain_sort(Path(name))


@pytest.mark.parametrize(
    ("line", "first", "message"),
    [
        ("book --servers 4", "", "the number of MPI ranks is 3; use mpiexec -n 4"),
        ("nothing", "", "nothing: there is no such file"),
        ("records", "", "is not UTF-8"),
        ("book --output book", "", "would overwrite an input"),
        pytest.param("book --multicast no0 --link 1MB/s", "", "no network interface", marks=linux),
        ("book", "if RANK == 2: sys.argv[-1] = 'empty'", "give every host the same files"),
        ("book --scheme coded", "if RANK == 2: sys.argv[3] = '--repeat=1'", "the same options"),
        ("book --assigned 3", "if RANK == 2: sys.argv[-1] = '2'", "the same options"),
    ],
)
def test_bad_input_gives_one_message(shuffle, line, first, message):
    done = shuffle(3, line, first)
    assert (done.returncode, done.stdout, done.stderr.count(message)) == (2, "", 1)
    assert "Traceback" not in done.stderr
    assert not left_behind()


@pytest.mark.parametrize("rank", [0, 2])
def test_a_rank_that_cannot_write_leaves_the_old_output(shuffle, rank):
    Path("out").write_text("earlier")
    full_disk = f"""
        from shufflelab.coded.engine import output
        def write(world, path, parts, write=output.write):
            import resource
            if RANK == {rank}:
                resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
            write(world, path, parts)
        output.write = write
    """
    done = shuffle(3, "records --job sort", full_disk)
    assert done.returncode == 2
    assert f"server {rank}: out: it cannot be written" in done.stderr
    assert (left_behind(), Path("out").read_text()) == ({"out"}, "earlier")


def test_a_failing_map_ends_ranks_that_would_never_finish(mpiexec):
    program = """
        import os, time
        from shufflelab import map_reduce
        def stuck(line):
            return 1 / 0 if os.environ["PMI_RANK"] == "1" else time.sleep(1000)
        map_reduce(["book"] * 3, stuck, None, servers=3, repeat=2)
    """
    done = mpiexec(3, "-c", dedent(program))
    assert done.returncode == 1
    assert "server 1: Traceback" in done.stderr
    assert "ZeroDivisionError" in done.stderr


def test_the_api_gives_rank_0_the_results(mpiexec):
    Path("book").write_text("to be\nor not\nto be\n" * 10)
    program = """
        from shufflelab import map_reduce
        ones = lambda line: [(word, 1) for word in line.split()]
        done = map_reduce("book", ones, lambda _, values: sum(values), servers=3, repeat=2)
        if done.results is not None:
            print(done.results)
    """
    done = mpiexec(3, "-c", dedent(program), PYTHONHASHSEED="random")
    assert done.stdout == "{'be': 20, 'not': 10, 'or': 10, 'to': 20}\n", done.stderr
