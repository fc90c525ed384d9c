"""Data for tests."""

from dataclasses import replace

import numpy as np

from bneditor.data.loading import Wishes, prepare
from bneditor.formats.sheets.reading import pasted_table
from bneditor.model.network import Network

# Emms (2020)
SEASIDE = """Old,Seaside,Bad hip,Count
yes,yes,yes,27
yes,no,yes,18
yes,yes,no,3
yes,no,no,2
no,yes,yes,4
no,no,yes,36
no,yes,no,16
no,no,no,144
"""
# Charig et al. (1986)
KIDNEY = """Size,Treatment,Success,n
small,A,yes,81
small,A,no,6
small,B,yes,234
small,B,no,36
large,A,yes,192
large,A,no,71
large,B,yes,55
large,B,no,25
"""


def read(text, model=None, **wishes):
    """The data, and the notes on them."""
    return prepare(pasted_table(text), model.network if model else Network(), Wishes(**wishes))


def parsed(text, model=None, **wishes):
    return read(text, model, **wishes)[0]


def cells(data):
    return {column.name: column.cells() for column in data.columns}


def rows_of(data):
    """Each row by name, without what it lacks."""
    rows = zip(*cells(data).values(), strict=True)
    return [{n: v for n, v in zip(data.names, row, strict=True) if v is not None} for row in rows]


def with_gaps(data, share, seed=0, hidden=()):
    rng, columns = np.random.default_rng(seed), []
    for column in data.columns:
        gaps = rng.random(data.rows) < share
        values = np.where(gaps, np.nan if column.continuous else -1, column.values)
        columns += [replace(column, values=values)] * (column.name not in hidden)
    return replace(data, columns=tuple(columns))


def arrows(model):
    return {(parent, name) for name in model.names for parent in model.parents(name)}
