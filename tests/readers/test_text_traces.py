"""One key a line, tables and words, as people really save them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.base.errors import InputError

pytestmark = pytest.mark.usefixtures("any_block_size")
TEN_NUMBERS = "".join(f"{n}\n" for n in range(10))


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("x\ny\n007\n7\nx\n", "abcda"),
        ("NA\nnull\nnan\nNA", "abca"),
        ("NA\n1\n2\n", "abc"),
        ("x\n1\n2\n", "abc"),
        ("9007199254740992\n9007199254740993\n18446744073709551616\n0\n", "abcd"),
        ("1\n1.0\n+1\n1e0\n", "abcd"),
        ("\ufeffa\r\nb\r\na\r\n", "aba"),
        ("a\rb\ra\r", "aba"),
        ("a\nb\n\ufeffa\n", "aba"),
        ("\n\n a \n  \n\tb\na\n\n", "aba"),
        ("#tag\n%20\n#tag\n", "aba"),
        ('"a\nb"\n"a\n', "aba"),
        ("GET /a\nGET /b\nGET /a\n", "aba"),
        ("/a?x=1,2\n/b\n/c\n/b\n", "abcb"),
        ("key\nb\nkey\n", "aba"),
        ("obj_id\n1\n2\n1\n", "aba"),
        ("only", "a"),
    ],
)
def test_one_key_a_line(file, read, text, pattern):
    trace = read(file("t.txt", text))
    assert trace.pattern == pattern
    assert (trace.lines.rows, trace.lines.dropped.total(), trace.keys) == (
        len(pattern),
        0,
        len(set(pattern)),
    )


@pytest.mark.parametrize(
    "text",
    [
        "time,url\n1,x\n2,y z\n3,x\n",
        "time;url\r\n1;x\r\n2;y,z\r\n3;x",
        "time\turl\n1\tx\n2\ty\n3\tx\n",
        "time|url\r1|x\r2|y\r3|x\r",
        "time  url\n1 x\n 2\ty\n3 x \n",
        'time url\n1 "x 1"\n2 "x 2"\n3 "x 1"\n',
        "\ufeffTIME , URL \n1, x\n2, y\n3,x \n",
        'time, url\n1, "x,1"\n2, "x,2"\n3,"x,1"\n',
        'time,url\n1,"x\n""1"""\n2,"x\n2"\n3,"x\n""1"""\n',
        'time,url\n1,5" disk\n2,y\n3,5" disk\n',
        "Report\n\ntime,url\n1,x\n2,y\n3,x\n",
        "Report,\n,\ntime,url\n1,x\n2,y\n3,x\n",
        "Made on,Monday\nSource,proxy\n\ntime,url\n1,x\n2,y\n3,x\n",
        "# by a, b\ntime,url\n1,x\n# by a, b\n2,y\n3,x\n",
        "# time,url\n1,x\n2,y\n3,x\n",
        "#time,url\n1,x\n2,y\n3,x\n",
        "sep=;\ntime;url\n1;x\n2;y\n3;x\n",
        "time,url\n(s),-\n1,x\n2,y\n3,x\n",
        "time,url\n1,x\n\n  \n,\n2,y\n3,x\n,\n",
        "time,url,\n1,x,\n2,y,\n3,x,\n",
        "time,url\n1,x,\n2,y,\n3,x,\n",
        "time,url\n1,x\n\n\ufefftime,url\n2,y\n3,x\n",
        ",url\n0,x\n1,y\n2,x\n",
        "# note\n" * 300 + "time,url\n1,x\n2,y\n3,x\n",
    ],
)
@pytest.mark.parametrize("column", ["url", "2"])
@pytest.mark.parametrize("name", ["t.CSV", "t.log"])
def test_a_table_however_it_was_saved(file, read, text, column, name):
    trace = read(file(name, text), column=(column,))
    assert (trace.pattern, trace.lines.rows, trace.lines.dropped.total()) == ("aba", 3, 0)


@pytest.mark.parametrize(
    ("text", "column", "pattern"),
    [
        ("op,key\nGET,a\nSET,b\n", 2, "ab"),
        ("GET,a\nSET,b\nGET,a\n", 2, "aba"),
        ("1,a\n2,b\n", 2, "ab"),
        ("1,key\n2,b\n3,key\n", 2, None),
        ("ann,bo\ncy,di\n", 2, None),
        ("when,who\n1,a\n2,b\n", 2, "ab"),
        ("0,1\n5,a\n6,b\n", 2, "ab"),
        (",0\n0,7\n1,8\n", 2, "ab"),
        ("1,a\n2,b\n\ntime,key\n3,c\n", 2, "abcd"),
        ("key\na\nb\n", 1, "ab"),
        ("url\n/a;1\n/a;2\n/a;3\n", 1, "abc"),
        ("thing\n/a;1\n/a;2\n/a;3\n", "thing", "abc"),
        ("full name\nAnn Li\nAnn Wu\n", "full name", "ab"),
        ("a\nb\na\n", 1, "aba"),
        ("a\nb\nc\n", 1, None),
        ("user1\nuser2\n", 1, "ab"),
        ("/a\n/b\n", 1, "ab"),
        ("foo\n1\n2\n", 1, None),
        ("foo\n" + TEN_NUMBERS, 1, "abcdefghij"),
    ],
)
def test_a_header_is_found_or_asked_about(file, read, text, column, pattern):
    path = file("t.csv", text)
    if pattern:
        assert read(path, column=(column,)).pattern == pattern
        return
    with pytest.raises(InputError, match=r"line 1: cannot tell .* --header or --no-header"):
        read(path, column=(column,))
    rows = text.count("\n")
    assert read(path, column=(column,), header=False).lines.rows == rows
    assert read(path, column=(column,), header=True).lines.rows == rows - 1


@pytest.mark.parametrize("text", ["url\n/a\n/b\n", "foo\n" + TEN_NUMBERS, "# from the proxy\n1\n"])
def test_a_doubtful_first_line_is_asked_about(file, read, text):
    path = file("t.txt", text)
    with pytest.raises(InputError, match="--header or --no-header"):
        read(path)
    assert read(path, header=True).lines.rows == text.count("\n") - 1
    assert read(path, header=False).lines.rows == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "time,key\n1,a\n2,a\n",
        "1\ta\n2\ta\n",
        "1 77 512\n2 77 512\n",
        "2024-01-01T00:00:01 /a\n2024-01-01T00:00:02 /a\n",
        "INFO [12:00:01] /a\nWARN [12:00:02] /a was slow\n",
        "get /a 200\nget /my file 404\n",
    ],
)
def test_a_table_is_not_mistaken_for_keys(file, read, text):
    path = file("t.txt", text)
    with pytest.raises(InputError, match="looks like"):
        read(path)
    assert read(path, format="lines").lines.rows == text.count("\n")


def test_where_keeps_some_rows(file, read):
    path = file("t.csv", "op,key,n\nGET,a,1\nSET,b,x\nLEASE,a,2\nGET,d,1\n")
    trace = read(path, column=("key",), where={"op": ("GET", "LEASE", "GETS")}, size_column="n")
    assert (trace.pattern, trace.sizes) == ("aab", [1, 2, 1])
    assert (trace.lines.rows, trace.lines.dropped.total(), trace.keys) == (4, 1, 2)
    assert read(path, column=("key",), where={"op": ("GET",), "3": ("1",)}).pattern == "ab"


def test_a_row_with_no_key_is_reported_as_dropped(file, read):
    trace = read(file("t.csv", "time,key\n1,a\n2,\n3,NA\n"), column=("key",))
    assert (trace.pattern, trace.lines.rows, trace.lines.dropped.total()) == ("ab", 3, 1)


def test_keys_over_columns_do_not_run_together(file, read):
    path = file("t.csv", 'x,y\nab,c\na,bc\n"a,b",c\na,"b,c"\n,abc\nabc,\nab,c\n')
    assert read(path, column=("x", "y")).pattern == "abcdefa"


def test_sizes(file, read):
    path = file("t.csv", f"key,size\na,8\nb,0\nc,512.0\nd,1e3\ne,007\nf,{2**40}\n")
    assert read(path, column=(1,), size_column=2).sizes == [8, 0, 512, 1000, 7, 2**40]


@pytest.mark.parametrize("size", ["-1", "1.5", "1.000", '"1,024"', "nan", "1KB", "9" * 19])
def test_a_bad_size_names_its_line(file, read, size):
    path = file("t.csv", f'op,key,size\nGET,"a\nb",1\n\n,,\nSET,b,?\nGET,c,{size}\n')
    with pytest.raises(InputError, match=r"t\.csv, line 7: .* is not a size"):
        read(path, column=("key",), size_column="size", where={"op": ("GET",)})


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "has no requests"),
        ("\n \n", {}, "has no requests"),
        ("op,key\n", {"column": ("key",)}, "has no requests"),
        ("op,key\nGET,a\n", {}, r"--column \(column: in a config\) to one of 1 'op', 2 'key'"),
        ("op,key\nGET,a\n", {"column": ("kye",)}, "did you mean 'key'"),
        ("op,key\nGET,a\n", {"column": ("0",)}, "numbered from 1"),
        ("op,key\nGET,a\n", {"column": (2,), "size_column": 3}, "--size-column"),
        ("op,key\nGET,a\nSET,b\n", {"column": ("a",)}, "has no column 'a'"),
        ("key,key\n1,2\n", {"column": ("key",)}, "2 columns named"),
        ("1,2\n3,4\n", {"column": ("key",)}, "have no names"),
        ("op,key\nGET,\n", {"column": (2,)}, "1 with no key"),
        ("op,key\nGET,a\n", {"column": (2,), "where": {"op": ("PUT",)}}, "contains 'GET'"),
        ("op,key\nGET,a\nSET,b\n", {"column": (2,), "where": {"op": ("get", "SET")}}, "'GET'"),
        ("op,key\nGET,a\nGET,b\nGE", {"column": (2,)}, "line 4: 'GE' has 1 field"),
        ("op,key\nGET,a\nGET,b,c\nGET,d\n", {"column": (2,)}, "line 3: 'GET,b,c' has 3"),
        ("op,key\nGET,a,b\nGET,a,c\n", {"column": ("key",)}, "line 2"),
        ('op,key\nGET,a\nGET,"b', {"column": (2,)}, "line 3: .* has a quote"),
        ('op,key\nGET,"a\nGET,b\nGET,"c"\n', {"column": ("key",)}, "line 2: .* has a quote"),
        ("a\nb\n".encode("utf-16"), {}, "line 1: is not UTF-8"),
        ("a\nb\n".encode("utf-16-le"), {}, "line 1: is not UTF-8"),
        ("a\nb\ncafé\n".encode("latin-1"), {}, "line 3: is not UTF-8"),
        ("a\n", {"delimiter": "::"}, "cannot separate columns"),
        ("a\n", {"format": "xlsx"}, "not a format"),
    ],
)
def test_bad_input_is_refused_with_its_cause(file, read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(file("t.csv", content), **options)


def first_appearance(keys):
    ids = {}
    return [ids.setdefault(key, len(ids)) for key in keys]


@given(st.text("ab7é \t\n\r\x0c\x1c\x85\xa0\u2003").filter(str.split))
def test_words_are_those_of_str_split(file, read, text):
    assert read(file("t", text), format="words").ids == first_appearance(text.split())


@given(st.lists(st.text('ab,;"\n #', min_size=1).map(lambda key: f"<{key}>"), min_size=1))
def test_whatever_the_csv_module_writes(file, read, keys):
    csv.writer(out := io.StringIO()).writerows([("time", "key"), *enumerate(keys)])
    trace = read(file("t.csv", out.getvalue()), column=("key",), quote="double")
    assert trace.ids == first_appearance(keys)
