"""Bytes to text, for models and tables alike."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TextIO

from bneditor.errors import FileError

_SAMPLE_BYTES = 2**26
# The encodings that the window offers, by Python's codec name. Any other text codec is accepted.
ENCODING_LABELS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "cp850": "Western European (DOS 850)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}


class EncodingError(FileError):
    """The bytes are not valid in the detected or chosen encoding."""


def _detect_encoding(sample: bytes) -> tuple[str, list[str]]:
    """Return the codec name, and a note if it is a guess and not Unicode."""
    import chardet  # 50 ms to import, and native files do not need it

    result = chardet.detect(
        sample,
        max_bytes=_SAMPLE_BYTES,
        # With Mac and DOS code pages as candidates, short Windows text is mistaken for them.
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=["iso8859-3", "iso8859-10", "iso8859-14", "iso8859-16", "shift_jis_2004"],
        prefer_superset=False,  # it would report ASCII as cp1252
        compat_names=False,
    )
    # ASCII is reported as None if it has control characters. UTF-8 may follow an ASCII sample.
    name = (result["encoding"] or "ascii").replace("ascii", "utf-8")
    if name.startswith("utf") or result["mime_type"] != "text/plain":  # declared by its markup
        return name, []
    label = (
        f"{name}, {ENCODING_LABELS[name].partition(' (')[0]}" if name in ENCODING_LABELS else name
    )
    return name, [
        f"The text is not Unicode, and its encoding was guessed to be {label}. If names "
        "look wrong, read it again with another encoding."
    ]


@contextmanager
def open_text(file: IO[bytes], encoding: str | None = None) -> Iterator[tuple[TextIO, list[str]]]:
    """Yield the seekable `file` as text with universal newlines, and notes on its encoding.

    `encoding` is a codec name, or None to detect it. Raise `FileError` if the codec is unknown,
    or if it cannot decode what the caller reads.
    """
    notes: list[str] = []
    if encoding is None:
        file.seek(0)
        encoding, notes = _detect_encoding(file.read(_SAMPLE_BYTES + 1))
    file.seek(0)
    try:
        text_file = io.TextIOWrapper(file, codecs.lookup(encoding).name)
    except LookupError, ValueError, TypeError:
        raise FileError(
            f'"{encoding}" is not a text encoding. Examples are utf-8, cp1252 and shift_jis.'
        ) from None
    try:
        with text_file:
            yield text_file, notes
    except UnicodeError:
        raise EncodingError(
            f"The file is not valid {encoding} text. Choose its encoding, or save it as UTF-8."
        ) from None


def decode_text(data: bytes, encoding: str | None = None) -> tuple[str, list[str]]:
    """Like `open_text`, but return the whole text, without a byte order mark or a DOS EOF mark."""
    with open_text(io.BytesIO(data), encoding) as (text_file, notes):
        return text_file.read().removeprefix("\ufeff").rstrip("\x1a"), notes
