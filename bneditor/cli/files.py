"""Loading and saving for the commands, with progress and notes on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bneditor import progress
from bneditor.formats import disk, files
from bneditor.formats.overwrite import check_model_output
from bneditor.model.snapshot import Model

_QUIET_SECONDS = 0.5


@contextmanager
def showing(verb: str) -> Iterator[None]:
    """Progress on a terminal, once the work has taken a while."""
    due, shown = time.monotonic() + _QUIET_SECONDS, ""

    def show(share: float) -> None:
        nonlocal shown
        if time.monotonic() > due and shown != (text := f"{verb}… {share:.0%}"):
            shown = text
            print(text, end="\r", file=sys.stderr, flush=True)

    try:
        with progress.reporting(show if sys.stderr.isatty() else None):
            yield
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr)


def load(path: str, encoding: str | None) -> Model:
    with showing("Reading"):
        loaded = files.load_for_editing(path, encoding=encoding)
    tell(path, loaded.notes)
    return loaded.model


def save(model: Model, path: str) -> None:
    check_model_output(model, path, model.source_path)
    data, notes = files.encode(model, path)
    disk.write_whole(path, data)
    tell(path, notes)


def tell(path: str, notes: list[str]) -> None:
    for note in notes:
        print(f"{path}: {note}", file=sys.stderr)
