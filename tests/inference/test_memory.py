import tracemalloc

import pytest

from bneditor import Engine
from tests.inference.test_kinds import linear, normal


def test_dragging_an_intervention_keeps_nothing_for_each_value():
    links = {f"X{i}": normal(**{f"X{i - 1}": 0.5}) for i in range(1, 60)}
    engine = Engine(linear(X0=normal(), **links))
    engine.query(do={"X0": -1})
    tracemalloc.start()
    for value in range(40):
        assert engine.query(do={"X0": value})["X2"].mean == pytest.approx(value / 4)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 15 * 60 * 60 * 8  # where each value would hold a matrix of 60 by 60
