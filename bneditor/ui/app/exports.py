"""Starting an export of any kind."""

from collections.abc import Sequence
from pathlib import Path

from bneditor.errors import FileError
from bneditor.formats.overwrite import check_not_input
from bneditor.ui.app.dialogs import Dialogs
from bneditor.ui.state.session import Session
from bneditor.ui.state.tasks import Steps


def start_export(
    session: Session, dialogs: Dialogs, paths: Sequence[Path], steps: Steps[None]
) -> None:
    """Start `steps` as a write, unless one of `paths` is the open model's or data's file."""
    model = session.model
    data_path = model.data.source_path if model.data else None
    try:
        for path in paths:
            check_not_input(path, session.document.origin.path, model.source_path, data_path)
    except FileError as error:
        dialogs.complain("Nothing was exported.", str(error))
    else:
        session.tasks.start_write(paths, steps)
