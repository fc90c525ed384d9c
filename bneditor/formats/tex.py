"""Users' text in TeX, where it must stay text."""

import unicodedata

_ESCAPES = {
    **{character: f"\\{character}" for character in "{}$&#_%"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
# Left to themselves, these would curl or join up with their neighbours.
_LITERAL = {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}", "-": "-{}", "'": "'{}", " ": r"\ "}
_SIGNS = {
    "ß": r"\ss{}",
    "…": r"\dots{}",
    "≠": r"$\neq$",
    "≈": r"$\approx$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "−": "$-$",
    "≥": r"$\geq$",
    "·": r"$\cdot$",
    "●": r"$\bullet$",
    "⊥": r"$\bot$",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def escaped(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def portable(text: str) -> str | None:
    """The text in ASCII that any LaTeX sets without a package, or None if there is none."""
    pieces = []
    for character in unicodedata.normalize("NFC", text):
        base, *marks = list(unicodedata.normalize("NFD", character))
        if known := _ESCAPES.get(character) or _LITERAL.get(character) or _SIGNS.get(character):
            pieces.append(known)
        elif character.isascii() and character.isprintable():
            pieces.append(character)
        elif base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
            letter = f"\\{base}" if base in "ij" else base  # without its dot
            pieces.append(f"\\{_ACCENTS[marks[0]]}{{{letter}}}")
        else:
            return None
    return "".join(pieces)
