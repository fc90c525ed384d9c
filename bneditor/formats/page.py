"""The model inside an exported web page."""

import re

from bneditor.errors import FileError
from bneditor.formats import native
from bneditor.model.snapshot import Model

MODEL_ID = "bneditor-model"
_BLOCK = re.compile(rf"<script[^<>]{{0,100}}{MODEL_ID}[^<>]{{0,100}}>([^<]*)(<)?")


def as_script_text(json_text: str) -> str:
    """Without a "<", no text can end the script element that holds it."""
    return json_text.replace("<", "\\u003c")


def read(text: str) -> Model:
    if (block := _BLOCK.search(text)) is None:
        raise FileError("This web page was not exported by bneditor: it holds no model.")
    if not block[2]:
        raise FileError("The web page ends in the middle of its model.")
    return native.read(block[1])
