"""Keep passwords and tokens out of what a build writes for its user to commit."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

WITHHELD = "withheld"
_SECRET = (
    r"pass(word|wd|phrase)|pwd|secret|token\b|(api|access|private).?key|credential|authorization"
    r"|(?<![a-z])(pass|pw|auth)\b"
)
_SECRET_AS_TEXT = rf"{_SECRET}|token(?!i[sz]e)|(key|pass)\b|cookie|bearer|webhook"
"""Under these names a number is harmless, as in max_tokens or hot_key."""
_ADDRESS = re.compile(r"[\w+.:-]+://(?:[^/?#@\s]*@)?(?P<place>[^?#;@=\s]*)([?#;][^@]*)?")
"""One whose login, if it has any, plainly ends before its host."""
_LOGIN = re.compile(
    rf"://|^\S*[:/]\S*@|^bearer\s|({_SECRET_AS_TEXT})\w*[\"']?\s*[=:]|--({_SECRET})", re.IGNORECASE
)
"""As in user:PW@host, in "host=h password=PW", in JSON, or on a command line."""


def is_secret(name: object, value: Any) -> bool:
    """Tell from its name whether a value is a password or the like.

    >>> is_secret("PGPASSWORD", 1234), is_secret("tokens", ["a"]), is_secret("token_rate", 0.5)
    (True, True, False)
    """
    pattern = _SECRET if isinstance(value, int | float) else _SECRET_AS_TEXT
    return bool(re.search(pattern, str(name), re.IGNORECASE))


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
        last = PurePosixPath(address["place"])
        # On the web, a last part that is no file's name may itself be the secret.
        return last.name if last.suffix or not value.lower().startswith("http") else WITHHELD
    return WITHHELD if _LOGIN.search(value) else value
