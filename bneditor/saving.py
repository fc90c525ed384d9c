"""Saving a model by path, with the choice of whether its case rows are written."""

import os
from dataclasses import replace

from bneditor.formats import files
from bneditor.formats.disk import write_whole
from bneditor.formats.overwrite import check_model_output, check_not_input
from bneditor.model.snapshot import Model
from bneditor.teaching.redaction import describe_unsaved_rows, prepare_for_saving


def save(model: Model, path: str | os.PathLike[str], *, keep_data: bool | None = None) -> None:
    """Write `model` in the format that the suffix of `path` names.

    The rows of `model.data` are written if `keep_data` is True, and omitted if it is False. By
    default they are written only if they were loaded with a model, typed as counts or sampled.
    What the file does not hold is a `ConversionWarning`. The old file stays whole unless the new
    one is complete.

    Raises `FileError` if the file cannot be written, or if it is another program's file that
    `model` was loaded from, and `TooLargeError` if the rows do not fit.
    """
    check_model_output(model, path, model.source_path, allow_edits=True)
    if model.data and model.data.source_path != model.source_path:
        check_not_input(path, model.data.source_path)
    data, notes = model.data, []
    if keep_data and not data:
        notes.append(
            "keep_data=True saved no rows, because model.data is None. "
            "dataclasses.replace(model, data=…) puts data in a model."
        )
    elif data and keep_data is not None:
        model = replace(model, data=data.include() if keep_data else replace(data, private=True))
    elif data and not data.saved:
        remedy = " Pass keep_data=True to save them in a .json file." if data.small else ""
        notes.append(describe_unsaved_rows(data) + remedy)
    content, format_notes = files.encode(prepare_for_saving(model), path)
    write_whole(path, content)
    files.warn(path, [*notes, *format_notes])
