"""Fetch a file, and check that it is the one meant. No message holds a password or a token."""

import http.client
import os
import shutil
import string
import time
import urllib.request
from argparse import Namespace
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit

import tenacity

from shufflelab.base.errors import InputError
from shufflelab.base.files import checksum, is_out_of_room, replacing

LONGEST_WAIT = 60
"""In seconds, whatever a server asks for."""


def make(sha256: str, job: Namespace) -> dict[str, Path]:
    """The address comes in the environment, which no log records."""
    fetch(os.environ[f"SHUFFLELAB_URL_{sha256}"], sha256, job.output[0])
    return {job.output[0].name: job.output[0]}


def fetch(url: str, sha256: str, path: Path) -> None:
    """Download to a path."""
    shown = f"{path.name} from {urlsplit(url).hostname}"
    with replacing(path) as scratch:
        try:
            _copy(url, scratch)
        except (OSError, ValueError, http.client.HTTPException) as error:
            if is_out_of_room(error):
                raise
            # Any other error's message may quote the address.
            cause = error if isinstance(error, OSError) else type(error).__name__
            raise InputError(f"{shown}: {cause}; check the url, and try again") from None
        if (actual := checksum(scratch)) != sha256:
            raise InputError(
                f"{shown}: its SHA-256 is {actual}, not {sha256}; "
                "check the url, or correct sha256 if the file was meant to change"
            )


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, HTTPError):
        return error.code in (408, 429) or error.code >= 500
    return isinstance(error, OSError | http.client.IncompleteRead) and not is_out_of_room(error)


def _wait(state: tenacity.RetryCallState) -> float:
    """Wait ever longer, or as long as the server asks in Retry-After: seconds, or a date."""
    error = state.outcome and state.outcome.exception()
    usual = tenacity.wait_exponential(0.5)(state)
    asked = error.headers.get("Retry-After", "").strip() if isinstance(error, HTTPError) else ""
    if date := parsedate_tz(asked):
        seconds = mktime_tz(date) - time.time()
    else:
        seconds = float(asked) if asked.isdecimal() else 0
    return min(max(seconds, usual), LONGEST_WAIT)


@tenacity.retry(
    retry=tenacity.retry_if_exception(_may_pass),
    wait=_wait,
    stop=tenacity.stop_after_attempt(5),
    reraise=True,
)
def _copy(url: str, path: Path) -> None:
    full = urlsplit(url)
    parts = full._replace(netloc=full.netloc.rpartition("@")[2])
    passwords = urllib.request.HTTPPasswordMgrWithPriorAuth()
    if full.username or full.password:  # for this host alone, wherever it redirects to
        site, user = f"{parts.scheme}://{parts.netloc}/", unquote(full.username or "")
        passwords.add_password(None, site, user, unquote(full.password or ""), True)
    opener = urllib.request.build_opener(urllib.request.HTTPBasicAuthHandler(passwords))
    # Browsers show addresses with their spaces and accents unescaped.
    address = quote(parts.geturl(), safe=string.punctuation)
    with opener.open(address, timeout=60) as response, path.open("wb") as file:
        shutil.copyfileobj(response, file)
        if response.length:
            raise OSError(f"the download ended {response.length:,} bytes early")
