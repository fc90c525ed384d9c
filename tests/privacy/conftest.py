import pytest

from tests.patients import create_lesson, write_patients


@pytest.fixture
def lesson(tmp_path):
    return create_lesson(write_patients(tmp_path))
