"""Loading and saving by path."""

import gzip
import importlib
import io
import json
import os
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import IO, NamedTuple

from bneditor.errors import ConversionWarning, FileError, listing, located
from bneditor.formats import native, page
from bneditor.formats.decoding import decode_text
from bneditor.formats.disk import digest
from bneditor.formats.recognition import recognise
from bneditor.model import limits
from bneditor.model.snapshot import Model
from bneditor.progress import Listener, advance, reporting

NATIVE_SUFFIX = ".json"
# Each suffix's module, and its name in the editor.
WRITTEN = {
    ".xdsl": ("xdsl", "GeNIe"),
    ".net": ("net", "Hugin and SamIam"),
    ".bif": ("bif", "BIF"),
    ".xmlbif": ("xmlbif", "XMLBIF"),
    ".dag": ("dagitty", "dagitty"),
    ".dot": ("dot", "Graphviz"),
}
_ALSO_WRITTEN = {
    ".xml": ".xmlbif",
    ".bifxml": ".xmlbif",
    ".xbif": ".xmlbif",
    ".gv": ".dot",
    ".dagitty": ".dag",
}
READ_SUFFIXES = [NATIVE_SUFFIX, *WRITTEN, *_ALSO_WRITTEN, ".uai"]
READ_SUFFIXES += [".dne", ".dnet", ".dsc", ".pgmx", ".oobn", ".txt", ".gz", ".html", ".htm"]
_GZIP = b"\x1f\x8b"
_CHUNK = 2**22


class Loaded(NamedTuple):
    model: Model
    notes: list[str]  # on what was changed or left out
    is_native: bool = False  # whether saving it back to the same path would lose nothing
    digest: str | None = None  # of the file's bytes, unless it is a pipe or the like


def load(
    path: str | os.PathLike[str], progress: Listener | None = None, *, encoding: str | None = None
) -> Model:
    """Read a model in any known format, which is recognised by content.

    Each change that its format needed is a `ConversionWarning`. `progress` is called with the share
    that is done, and may abandon the work by raising. `encoding` is a codec name that replaces
    the detected one.
    """
    loaded = load_for_editing(path, progress, encoding)
    warn(path, loaded.notes)
    return loaded.model


def load_for_editing(
    path: str | os.PathLike[str], progress: Listener | None = None, encoding: str | None = None
) -> Loaded:
    with naming(path), reporting(progress), Path(path).open("rb") as file:
        _check_size(os.fstat(file.fileno()).st_size)  # pipes and devices do not state theirs
        loaded = read(data := _capped(file), encoding)
    if not Path(path).is_file():
        return loaded._replace(is_native=False)
    is_native = loaded.is_native and Path(path).suffix.lower() == NATIVE_SUFFIX
    model = replace(loaded.model, source_path=Path(path).resolve())
    return loaded._replace(model=model, is_native=is_native, digest=digest(data))


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Whatever goes wrong in reading is told with the file's path."""
    try:
        with located(path):
            yield
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}.") from error


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise FileError(f"The file is over the limit of {limits.FILE_BYTES // 2**20} MB.")


def _capped(file: IO[bytes] | gzip.GzipFile) -> bytes:
    whole = io.BytesIO()
    while chunk := file.read(_CHUNK):
        advance(0)
        _check_size(whole.tell() + len(chunk))
        whole.write(chunk)
    return whole.getvalue()


def read(data: bytes, encoding: str | None = None) -> Loaded:
    if packed := data.startswith(_GZIP):
        try:
            data = _capped(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except gzip.BadGzipFile, EOFError, zlib.error:
            raise FileError("The compressed file is damaged or cut short.") from None
    if (name := recognise(data)) == "native":
        # JSON is Unicode by definition, so its encoding is not guessed.
        source = data if encoding is None else decode_text(data, encoding)[0]
        return Loaded(native.read(source), [], not packed)
    text, encoding_notes = decode_text(data, encoding)
    model, notes = (page.read(text), []) if name == "page" else _foreign(name).read(text).finish()
    return Loaded(model, [*encoding_notes, *notes])


def _foreign(name: str) -> ModuleType:
    """Imported on first use: a parser takes longer to import than JSON does to load."""
    return importlib.import_module(f"bneditor.formats.foreign.{name}")


def warn(path: str | os.PathLike[str], notes: list[str]) -> None:
    """Issue each note as a `ConversionWarning` at the first caller outside this package."""
    package = (f"{Path(__file__).parents[1]}{os.sep}",)
    for note in notes:
        warnings.warn(f"{path}: {note}", ConversionWarning, skip_file_prefixes=package)


def read_pasted(text: str) -> Loaded:
    """A model's text as mail and chat hand it on: among other words, or with odd indentation."""
    text = re.sub(r"(?m)^[^\S\n]*(?:>[^\S\n]*)*", "", text)
    if (start := re.search(r'\{\s*"format"\s*:', text)) and not text.startswith("<"):
        with suppress(ValueError, RecursionError):  # the reader words the error
            _, end = json.JSONDecoder().raw_decode(text, start.start())
            text = text[start.start() : end]
    return read(text.encode(errors="replace"), "utf-8")


def get_format_suffix(path: str | os.PathLike[str]) -> str:
    """Return the suffix that names the format of `path`: in lower case, and before any .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def check_output_suffix(path: str | os.PathLike[str]) -> None:
    """Raise `FileError` unless the suffix of `path` names a format that can be written."""
    if get_format_suffix(path) not in (NATIVE_SUFFIX, *WRITTEN, *_ALSO_WRITTEN):
        suffixes = listing([NATIVE_SUFFIX, *WRITTEN], word="or")
        raise FileError(f"{path}: The name must end in {suffixes}.")


def encode(model: Model, path: str | os.PathLike[str]) -> tuple[bytes, list[str]]:
    """The file's bytes, and notes on what they do not hold."""
    check_output_suffix(path)
    name, suffix = Path(path).name.lower(), get_format_suffix(path)
    if suffix == NATIVE_SUFFIX:
        data, notes = native.write(model), []
    else:
        written = WRITTEN[_ALSO_WRITTEN.get(suffix, suffix)]
        text, notes = _foreign(written[0]).write(model)
        data = text.encode(errors="replace")
        if model.drafts:
            names = listing(model.network.names(model.drafts.rows), 4)
            notes = [*notes, f"{written[1]} does not hold the draft rows of {names}."]
    if len(data) > limits.FILE_BYTES:
        raise FileError(f"{path}: The file would be too large to open again.")
    return gzip.compress(data, 6, mtime=0) if name.endswith(".gz") else data, notes
