"""Set $…$ as math in a sweep's label, if the style asks for that, and in no other text.

A label ends up inside longer texts, beside names that must stay as they are. So its math is
fenced with a character that no name may have, until the figure is finished.
"""

import re
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text

from shufflelab.base.errors import InputError
from shufflelab.drawing.style import LOOK

_MATH = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$")
FENCE, _SPACE = "\ue000", "\ue001"


def check_math(label: str) -> None:
    """Refuse a label whose math cannot be set."""
    for math in _MATH.finditer(label):
        try:
            MathTextParser("path").parse(math[0])
        except ValueError as error:
            cause = str(error).strip().splitlines()[-1].partition(": ")[2].partition("  (at")[0]
            raise InputError(
                f"matplotlib cannot typeset {math[0]} as math ({cause.strip()}); fix it, or write "
                "\\$ for a dollar sign"
            ) from None


def key_labels(varied: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Say what to call a sweep's keys: by their labels, with any math fenced, or by their names."""
    if not labels:
        return list(varied)
    if not LOOK.get().parses_math:
        return list(labels)
    pairs = zip(varied, labels, strict=True)
    return [label if label == key else _fenced(label) for key, label in pairs]


def _fenced(label: str) -> str:
    """A line may break at a space, so math keeps none."""
    fenced = _MATH.sub(lambda math: FENCE + math[1].replace(" ", _SPACE) + FENCE, label)
    return fenced.replace(r"\$", "$")


def as_mathtext(text: str) -> str:
    """Spell a text with fenced math as matplotlib reads it."""
    parts = text.split(FENCE)
    parts[::2] = [words.replace("$", r"\$") for words in parts[::2]]
    return "$".join(parts).replace(_SPACE, " ")


def set_math(figure: Figure) -> None:
    """Let matplotlib set the math in a finished figure's texts."""
    for text in figure.findobj(Text) if LOOK.get().parses_math else ():
        if FENCE in text.get_text():
            text.set(text=as_mathtext(text.get_text()), parse_math=True)
