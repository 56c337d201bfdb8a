import pytest

from shufflelab.base.errors import InputError
from shufflelab.readers.histograms import read_degrees, read_frequencies


@pytest.mark.parametrize(
    "text",
    [
        "frequency,keys\n1,2\n5,1\n",
        "Keys;Frequency\r\n1;5\r\n2;1\r\n0;9\r\n",
        "frequency,count\n1,2\n5,1\n",
        "# from the proxy\nfrequency keys\n5 1\n1 1\n1 1.0\n",
        "My keys\n\nfrequency,keys\n1,2\n5,1\n",
        "frequency\n1\n5\n1\n",
        "key,count\na,1\nb,5\nc,1\n",
        "id,frequency\n7,1\n8,5\n9,1\n",
    ],
)
def test_frequencies(file, text):
    assert [part.tolist() for part in read_frequencies(file("h.csv", text))] == [[1, 5], [2, 1]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in_degree,out_degree,nodes\n2,0,1\n0,1,2\n", [[0, 2], [1, 0], [2, 1]]),
        ("count,Out-degree,In-degree\n1,0,2\n2,1,0\n", [[0, 2], [1, 0], [2, 1]]),
        ("node in out\na 2 0\nb 0 1\nc 0 1\n", [[0, 2], [1, 0], [2, 1]]),
        ("in,out\n0,1\n2,0\n0,1\n", [[0, 2], [1, 0], [2, 1]]),
        ("degree,nodes\n3,4\n", [[3], [3], [4]]),
    ],
)
def test_degrees(file, text, expected):
    assert [part.tolist() for part in read_degrees(file("h.csv", text))] == expected


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_frequencies, "", "needs a header"),
        (read_frequencies, "frequency,keys\n0,5\n", "has no counts above 0"),
        (read_frequencies, "frequency,keys\n1,2\n3,0.25\n", "line 3: '0.25' is not a count"),
        (read_frequencies, "frequency,keys\n-1,2\n", "line 2"),
        (read_frequencies, "x,y\n1,2\n", "write frequency,keys"),
        (read_degrees, "1,2\n", "write in_degree,out_degree,nodes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(file, read, text, message):
    with pytest.raises(InputError, match=message):
        read(file("h.csv", text))
