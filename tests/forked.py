"""A stand-in for `python`, whose processes are forked from one that has imported the libraries.

Importing them is most of a small build's time, and the tests run hundreds of jobs. Nothing of
shufflelab is shared. Signals are not passed on, hashes have one seed, and Python and the libraries
have started already. So the tests of kills, of `verify` and of a host's settings use the real one.
"""

import atexit
import json
import os
import runpy
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

_LIBRARIES = """
fontTools.subset ipykernel.ipkernel jinja2 jupyter_client jupytext matplotlib.backends.backend_agg
matplotlib.backends.backend_pdf matplotlib.backends.backend_svg matplotlib.pyplot nbclient nbconvert
nbformat numba numba.typed pandas PIL.PngImagePlugin pyarrow.csv pydantic.main scipy.optimize
scipy.stats smart_open snakemake.cli snakemake.report.html_reporter yte ziamath
"""
_CLIENT = """\
#!/bin/sh
exec "{python}" -I -S -c '
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect("{address}")
    words = sys.argv[1:]
    numbers = [0, 1, 2, *(int(w.rpartition("/")[2]) for w in words if "/dev/fd/" in w)]
    socket.send_fds(server, [b"."], numbers)
    server.sendall(json.dumps([numbers, words, os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    sys.exit(server.recv(1)[0])
' "$@"
"""


@cache
def python():
    """Give the program's path. It takes `-m` or `-c`, after an optional `-P`."""
    if sys.platform != "linux":  # macOS's libraries may not survive a fork with no exec
        return sys.executable
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    program, address = folder / "python", folder / "socket"
    program.write_text(_CLIENT.format(python=sys.executable, address=address))
    program.chmod(0o700)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(address))
        listener.listen()
        command = [sys.executable, "-P", __file__, program, str(listener.fileno())]
        server = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    atexit.register(server.communicate)
    return str(program)


def _serve(listener):
    """Return in each new process, with its client's words. End when standard input does."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client:
            if os.fork():
                continue
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            streams = socket.recv_fds(client, 1, 8)[1]
            numbers, words, folder, environment = json.loads(client.makefile().readline())
            if child := os.fork():
                _report(child, client)
        for number, stream in zip(numbers, streams, strict=True):
            os.dup2(stream, number)
            os.close(stream)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        return words
    os._exit(0)


def _report(child, client):
    """Tell the client how its process ended, or kill that if the client goes first."""

    def kill_if_left():
        with suppress(OSError):
            client.recv(1)
            os.kill(child, signal.SIGKILL)

    threading.Thread(target=kill_if_left, daemon=True).start()
    client.send(bytes([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) % 256]))
    os._exit(0)


def _run(words):
    assert "shufflelab" not in sys.modules
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.path[:0] = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    if words[0] != "-P" and not os.environ.get("PYTHONSAFEPATH"):
        sys.path.insert(0, "")
    flag, what, *arguments = words[words[0] == "-P" :]
    sys.argv = [flag, *arguments]
    # What these two would take from the environment, if they were imported now.
    import_module("numba.core.config").reload_config()
    if what == "ipykernel_launcher":
        import_module("matplotlib").rcParams["backend"] = (
            "module://matplotlib_inline.backend_inline"
        )
    try:
        if flag == "-m":
            runpy.run_module(what, run_name="__main__", alter_sys=True)
        else:
            exec(what, {"__name__": "__main__"})
    except SystemExit as stop:
        if not isinstance(stop.code, str):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    for library in _LIBRARIES.split():
        import_module(library)
    import_module("gc").freeze()
    sys.executable = sys.argv[1]
    status = _run(_serve(socket.socket(fileno=int(sys.argv[2]))))
    # As Python would end, without unloading the libraries.
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
