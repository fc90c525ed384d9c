"""A row of a data frame as evidence."""

import numpy as np
import pandas as pd
import pytest

from bneditor import Builder, Engine, Error

MODEL = (
    Builder()
    .add("Smoker", ["no", "yes"], table=[[0.7, 0.3]])
    .add("Grade", ["3", "1", "0.1"], ["Smoker"], [[0.6, 0.3, 0.1], [0.2, 0.3, 0.5]])
    .add("Weight", parents=["Smoker"], gaussian=[{"sd": 1}, {"intercept": 2, "sd": 1}])
    .build()
)


@pytest.mark.parametrize("missing", [None, np.nan, np.float32("nan"), pd.NA])
def test_a_missing_cell_is_not_observed(missing):
    row = pd.Series({"Smoker": missing, "Grade": "3", "Weight": missing}, dtype=object)
    assert Engine(MODEL).query(row)["Smoker"] == pytest.approx([0.42 / 0.48, 0.06 / 0.48])


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("Smoker", True, "yes"),
        ("Smoker", np.False_, "no"),
        ("Smoker", np.str_("yes"), "yes"),
        ("Grade", np.int64(1), "1"),
        ("Grade", 3.0, "3"),
        ("Grade", np.float32(0.1), "0.1"),
        ("Weight", np.float32(1.5), "1.5"),
        ("Weight", np.int64(2), "2"),
    ],
)
def test_a_typed_cell_means_the_same_as_its_text(name, value, text):
    engine = Engine(MODEL)
    row = pd.DataFrame({name: [value]}).iloc[0]
    assert engine.query(row).log_evidence == engine.query({name: text}).log_evidence
    assert (
        engine.most_probable(do=row).assignment == engine.most_probable(do={name: text}).assignment
    )


@pytest.mark.parametrize("evidence", [{"Grade": 2}, {"Smoker": 1}, {"Smoekr": np.nan}])
def test_a_number_is_not_an_index_and_an_unknown_name_is_refused(evidence):
    with pytest.raises(Error):
        Engine(MODEL).query(pd.Series(evidence))
