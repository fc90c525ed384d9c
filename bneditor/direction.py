"""Keeping formulas in order round names that are written from right to left."""

import re

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SIGN = re.compile("[→←|⊥=≠]")
_MARK = "\u200e"


def left_to_right(line: str) -> str:
    """Left alone, "A → B" in Hebrew names would be shown as B → A, and P(A | B) as P(B | A).

    Prose that is wholly right to left stays as it is.
    """
    if not _RIGHT_TO_LEFT.search(line) or not (_SIGN.search(line) or re.search("[A-Za-z]", line)):
        return line
    return _MARK + _SIGN.sub(rf"{_MARK}\g<0>{_MARK}", line) + _MARK
