import pytest

import bneditor
from tests.networks import K, binary


@pytest.fixture
def saved(ui, tmp_path):
    """The path of a small model that is open in the window."""
    bneditor.save(binary(K), path := tmp_path / "k.json")
    ui.open(path)
    return path
