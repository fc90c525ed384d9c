"""A syntax error in a hand-written model names its real cause."""

import pytest

import bneditor
from tests.networks import read_model

TEMPLATE = '{"format": "bneditor", "version": 1,\n"nodes": [{"name": "A", "table": [[0.2, 0.8]]}]}'


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.2", "1/5", "no fractions. Write 1/5"),
        ("0.2", "1 / 5", "no fractions. Write 1 / 5"),
        ("0.2", ".2", r"\.2 needs a 0"),
        ("0.2", "20%", "no percentages. Write 20%"),
        ("0.2", "20.5 %", "no percentages. Write 20.5 %"),
        ("0.2", "1.", "digit after"),
        ("0.2", "00.2", "leading 0"),
        ("0.2", "+0.2", "plus sign"),
        ("0.2", "−0.2", "minus sign"),
        ("0.2", "1-0.8", "no arithmetic"),
        ("0.2", "...", "ellipsis"),
        ("0.2,", "0.2;", 'not by ";"'),
        ("0.2,", "0.2", "comma is missing"),
        ("0.2,", "0.2 // rain\n,", "no comments"),
        ("0.2,", "0.2, # rain\n", "no comments"),
        ("[0.2, 0.8]", "(0.2, 0.8)", r"written in \[ \]"),
        ("[0.2, 0.8]", "None", "not None"),
        (" 0.8", "\u00a00.8", r"U\+00A0"),
        ('"A"', "“A”", "curly quotes"),
        ('"A"', '"A”', "curly quotes"),
        ('"name"', "„name“", "curly quotes"),
        ('"name"', '"name”', "curly quotes"),
        ('"A"', "'A'", "single quotes"),
        ('"name"', "name", "name must be in double quotes"),
        ('"name":', '"name" =', 'not by "="'),
        ('"A"', '"C:\\data"', "backslash"),
        ('"A"', '"A\nB"', "line break"),
        ("]}]}", "]}]}```", "follows the model"),
        ('"nodes"', '```"nodes"', "code fence"),
        ("]}]}", "]}]}}", "follows the model"),
    ],
)
def test_syntax_error_names_line_and_cause(old, new, cause):
    with pytest.raises(bneditor.FileError, match=rf"Line 2, column \d+: .*{cause}"):
        read_model(TEMPLATE.replace(old, new).encode())
