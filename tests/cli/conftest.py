import csv
import io

import pytest


@pytest.fixture
def ask(cli, tmp_path):
    """Run a command on a file of these lines, and give its columns."""

    def ask(command, lines, *flags, name="t.txt"):
        (tmp_path / name).write_text(lines.replace(" / ", "\n") + "\n")
        status, out, ask.stderr = cli(command, tmp_path / name, *flags, "--csv")
        if status:
            assert (status, out) == (2, "")
            return ask.stderr
        header, *rows = csv.reader(io.StringIO(out))
        return {name: " ".join(values) for name, *values in zip(header, *rows, strict=True)}

    return ask
