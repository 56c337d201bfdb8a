"""Keep passwords and tokens out of what a build writes for its user to commit."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

WITHHELD = "withheld"
_SECRET = (
    r"pass(word|wd|phrase)|pwd|secret|token(?!i[sz]e)|(api|access|private).?key"
    r"|credential|authorization|(?<![a-z])(pass|pw|auth)(?![a-z_])"
)
_SECRET_NAME = re.compile(_SECRET, re.IGNORECASE)
_ADDRESS = re.compile(r"[\w+.:-]+://(?:[^/?#@\s]*@)?(?P<place>[^?#;@=\s]*)([?#;][^@]*)?")
"""One whose login, if it has any, plainly ends before its host."""
_LOGIN = re.compile(rf"://|^\S*:\S*@|({_SECRET})\w*[\"']?\s*[=:]|--({_SECRET})", re.IGNORECASE)
"""As in user:PW@host, in "host=h password=PW", in JSON, or on a command line."""


def is_secret(name: object, value: Any) -> bool:
    """Tell from its name whether a value is a password or the like. A number of tokens is not.

    >>> is_secret("PGPASSWORD", 1234), is_secret("tokens", ["a"]), is_secret("max_tokens", 100)
    (True, True, False)
    """
    text = str(name).lower()
    is_a_number = isinstance(value, int | float)
    return bool(_SECRET_NAME.search(text.replace("tokens", "") if is_a_number else text))


def without_secrets(value: Any) -> Any:
    """Cut each address in a value to its last part, and withhold what is named as a secret.

    >>> without_secrets({"db": "mongodb+srv://me:PW@host/shop?w=1", "more": [{"token": "PW"}]})
    {'db': 'shop', 'more': [{'token': 'withheld'}]}
    """
    if isinstance(value, Mapping):
        return {
            without_secrets(name): WITHHELD if is_secret(name, inner) else without_secrets(inner)
            for name, inner in value.items()
        }
    if type(value) in (list, tuple, set):
        return type(value)(map(without_secrets, value))
    if not isinstance(value, str):
        return value
    if address := _ADDRESS.fullmatch(value):
        return PurePosixPath(address["place"]).name
    return WITHHELD if _LOGIN.search(value) else value
