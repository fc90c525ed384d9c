import math
import random
from fractions import Fraction

import pytest

from bneditor import Error
from bneditor.notation import (
    Notation,
    format_distribution,
    format_log_probability,
    format_precise,
    format_probability,
    parse_probability,
    parse_weights,
    remainder,
)


@pytest.mark.parametrize("text", ["0.25", ".25", "0,25", "25%", " 25 %", "1/4", "1 / 4", "2.5E-1"])
def test_ways_to_type_a_quarter(text):
    assert parse_probability(text) == 0.25


@pytest.mark.parametrize("text", ["", "nan", "inf", "1.2", "-.2", "25", "1/0", "1e999", "0,2,5"])
def test_what_is_not_a_probability(text):
    with pytest.raises(Error):
        parse_probability(text)


@pytest.mark.parametrize(
    ("value", "percent", "decimal", "fraction"),
    [
        (0, "0%", "0", "0"),
        (1, "100%", "1", "1"),
        (0.284171835, "28.4%", "0.284", "≈27/95"),
        (2 / 3, "66.7%", "0.667", "2/3"),
        (0.001, "0.1%", "0.001", "1/1000"),
        (0.00513, "0.51%", "0.0051", "≈1/195"),
        (0.9998, "99.98%", "0.9998", "4999/5000"),
        (1e-30, "<0.001%", "<0.00001", "<1/10000"),
        (1 - 1e-13, ">99.999%", ">0.99999", ">999/1000"),
    ],
)
def test_formats(value, percent, decimal, fraction):
    assert [format_probability(value, each) for each in Notation] == [percent, decimal, fraction]


@pytest.mark.parametrize("notation", Notation)
def test_nothing_uncertain_reads_as_zero_or_one(notation):
    rng = random.Random(0)
    for _ in range(2000):
        small = 10 ** rng.uniform(-20, -0.3)
        for text in format_distribution((small, 1 - small), notation):
            shown = Fraction(text.strip("<>≈%")) / (100 if "%" in text else 1)
            assert 0 < shown < 1, text


@pytest.mark.parametrize(
    "text", ["0.8,0.2", "0.8, 0.2", ".8 .2", "0,8 0,2", "0,8; 0,2", "0.8 : 0.2"]
)
def test_ways_to_type_weights(text):
    assert parse_weights(text) == [0.8, 0.2]


def test_precise_and_tiny_numbers():
    assert format_precise(0.99999999) == "0.99999999"
    assert format_log_probability(math.log(0.0547)) == "0.0547"
    assert format_log_probability(-399.7696 * math.log(10)) == "1.70e-400"
    assert remainder([0.95]) == 0.05
