import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

from shufflelab.base.errors import InputError
from shufflelab.pipeline.actions import download
from shufflelab.pipeline.actions.download import fetch

CONTENT = b"key\na\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.server.passwords.append(self.headers["Authorization"])
        busy = 503 if self.server.requests < 3 else 200
        statuses = {"/absent": 404, "/moved.csv": 302, "/busy": busy, "/limited": 429}
        self.send_response(statuses.get(self.path.split("?")[0], 200))
        self.send_header("Retry-After", unquote(self.path.partition("?")[2]))
        self.send_header("Location", "/blob")
        self.send_header("Content-Length", len(CONTENT) + (self.path == "/cut"))
        self.end_headers()
        self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        server.passwords, server.waits = [], []
        monkeypatch.setattr(download._copy.retry, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("address", ["/a/t.csv.gz?raw=1", "/my log é.csv", "/moved.csv", "/busy"])
def test_a_file_is_fetched(server, tmp_path, address):
    fetch(server.url + address, SHA256, tmp_path / "new/t")
    assert (tmp_path / "new/t").read_bytes() == CONTENT


@pytest.mark.parametrize("user", ["ann", ""])
def test_a_password_goes_to_the_server_as_one(server, tmp_path, user):
    fetch(server.url.replace("//", f"//{user}:p%40ss@") + "/moved.csv", SHA256, tmp_path / "t")
    assert server.passwords == [f"Basic {base64.b64encode(f'{user}:p@ss'.encode()).decode()}"] * 2


@pytest.mark.parametrize(
    ("asked", "waits"),
    [
        ("7", [7] * 4),
        ("9999", [60] * 4),
        ("Fri, 01 Jan 2100 00:00:00 GMT", [60] * 4),
        ("soon", [0.5, 1, 2, 4]),
    ],
)
def test_a_server_s_wait_is_obeyed_up_to_a_bound(server, tmp_path, asked, waits):
    with pytest.raises(InputError, match="429"):
        fetch(f"{server.url}/limited?{asked}", SHA256, tmp_path / "t")
    assert server.waits == waits


@pytest.mark.parametrize(
    ("address", "sha256", "message", "requests"),
    [
        ("/t", "0" * 64, SHA256, 1),
        ("/absent?secret", SHA256, "404", 1),
        ("/cut", SHA256, "early", 5),
    ],
)
def test_a_failure_leaves_nothing_and_tells_no_secret(
    server, tmp_path, address, sha256, message, requests
):
    with pytest.raises(InputError, match=message) as refusal:
        fetch(server.url.replace("//", "//ann:secret@") + address, sha256, tmp_path / "t")
    assert ("secret" in str(refusal.value), server.requests) == (False, requests)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_build_downloads_once_and_leaks_nothing(server, warm_project):
    unbuilt = warm_project("far")
    url = server.url.replace("//", "//ann:hunter2@") + "/hunter2/..%2Fmy%20$t.csv?token=hunter2"
    far = {
        "url": url,
        "sha256": SHA256.upper(),
        "column": "key",
        "where": {"key": ["a", "bob@home"]},
    }
    (unbuilt / "g.txt").write_text("bob@home a\n")
    config = {
        "trials": 2,
        "figures": {"formats": "svg"},
        "streams": {"far": far},
        "graphs": {"g": {"path": "g.txt", "start": "bob@home"}},
    }
    (unbuilt / "config.yaml").write_text(json.dumps(config))
    said = unbuilt.shufflelab("build", "--printshellcmds")
    said += unbuilt.shufflelab("build", "--report", "report.html")
    assert "origin,my $t.csv\nrows_read,1" in (unbuilt / "figures/far/summary.csv").read_text()
    assert [name for name, content in unbuilt.artifacts().items() if b"bob@home" in content] == []
    files = [p for p in unbuilt.folder.rglob("*") if p.is_file() and p.name != "config.yaml"]
    assert [path for path in files if b"hunter2" in path.read_bytes()] == []
    assert "hunter2" not in said
    # A file that is fetched again must not hide an edit of its workload.
    download = next(unbuilt.folder.glob("results/shufflelab/downloads/*/*"))
    content = download.read_bytes()
    download.write_text("changed")
    unbuilt.edit("config.yaml", '"a", "bob@home"', '"a", "b"')
    assert {"download my _t.csv", "simulate far"} < unbuilt.would_run()
    download.write_bytes(content)

    unbuilt.forget(".snakemake")
    assert not any(job.startswith("download") for job in unbuilt.would_run())
    download.write_text("changed")
    assert "download my _t.csv" in unbuilt.would_run()
