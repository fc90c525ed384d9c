"""Refusing an output that would replace an input file with less than it holds."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bneditor.errors import Error, FileError, listing
from bneditor.formats import files
from bneditor.formats.disk import digest
from bneditor.model.snapshot import Model

type FilePath = str | os.PathLike[str]


def is_same_file(first: FilePath, second: FilePath) -> bool:
    """Whether two paths name one file, by any link or spelling. It need not exist."""
    with suppress(OSError):
        return Path(first).samefile(second)
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


def check_not_input(output_path: FilePath, *input_paths: FilePath | None) -> None:
    """Raise `FileError` if `output_path` is an existing file among `input_paths`."""
    for input_path in input_paths:
        if input_path is not None and _would_replace(output_path, input_path):
            raise _create_error(output_path, input_path, "its content")


def check_model_output(
    model: Model, output_path: FilePath, input_path: FilePath | None, *, allow_edits: bool = False
) -> None:
    """Raise `FileError` if saving `model` would replace `input_path` and lose part of it.

    Nothing is lost if the file is native JSON and stays so, or if bneditor would write the very
    same bytes for the model in it. Unless `allow_edits`, `model` must retain all of that model.
    """
    if input_path is None or not _would_replace(output_path, input_path):
        return
    original = _load_if_lossless(input_path, output_path)
    if original is None:
        raise _create_error(output_path, input_path, "whatever bneditor does not convert")
    if not allow_edits and (losses := list(_find_losses(original, model))):
        raise _create_error(output_path, input_path, listing(losses, 4))


def _would_replace(output_path: FilePath, input_path: FilePath) -> bool:
    return is_same_file(output_path, input_path) and os.path.isfile(input_path)  # noqa: PTH113


def _create_error(output_path: FilePath, input_path: FilePath, loss: str) -> FileError:
    return FileError(
        f"{output_path}: This is the input file {Path(input_path).name}, and replacing it would "
        f"lose {loss}. The file is unchanged. Choose another name for the output."
    )


def _load_if_lossless(input_path: FilePath, output_path: FilePath) -> Model | None:
    with suppress(Error):
        loaded = files.load_for_editing(input_path)
        if loaded.is_native and files.get_format_suffix(output_path) == files.NATIVE_SUFFIX:
            return loaded.model
        if digest(files.encode(loaded.model, output_path)[0]) == loaded.digest:
            return loaded.model
    return None


def _find_losses(original: Model, model: Model) -> Iterator[str]:
    """Name each part of `original` that `model` lacks or changes. Unset rows hold nothing."""
    for old in original.network:
        new = model.network.nodes.get(old.id)
        if new is None or (new.name, new.states) != (old.name, old.states):
            yield f'the definition of "{old.name}"'
        elif new.parents != old.parents:
            yield f'the parents of "{old.name}"'
        elif new.distribution != old.distribution and (
            type(new.distribution) is not type(old.distribution)
            or not old.distribution.unset_rows.all()
        ):
            yield f'the parameters of "{old.name}"'
    for part in ("drafts", "evidence", "lesson", "data"):
        if (old_part := getattr(original, part)) and old_part != getattr(model, part):
            yield f"its {part}"
