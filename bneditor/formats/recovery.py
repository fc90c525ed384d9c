"""The copy of unsaved work: one line about it, and then the model in the native format."""

import json
from pathlib import Path

import msgspec

from bneditor.errors import FileError
from bneditor.formats import native
from bneditor.formats.files import naming
from bneditor.model.snapshot import Model


class Label(msgspec.Struct):
    name: str
    path: str | None = None
    is_native: bool = False
    digest: str | None = None  # of the file as it was last opened or saved
    data_left_out: str | None = None  # the source of data that a model's file would not hold


class _Version1Label(Label):
    """Format version 1 could not hold draft rows, so its copies have them here."""

    drafts: dict[str, dict[int, tuple[float, ...]]] = {}  # by node name and row index


def encode(label: Label, model: Model) -> bytes:
    # Unlike msgspec, json can write the surrogates that stand for a file name's odd bytes.
    return json.dumps(msgspec.to_builtins(label)).encode() + b"\n" + native.write(model)


def read(path: Path) -> tuple[Label, Model]:
    with naming(path):
        first, _, rest = path.read_bytes().partition(b"\n")
        label, model = _label(first), native.read(rest)
        drafts = {model.network.named(name).id: rows for name, rows in label.drafts.items()}
        return label, model.with_drafts(drafts)


def _label(line: bytes) -> _Version1Label:
    try:
        return msgspec.convert(json.loads(line), _Version1Label, str_keys=True)
    except ValueError:
        raise FileError("The copy is damaged.") from None
