"""Every format refuses what is past each limit, and the limits are above real models."""

import pytest

import bneditor
from bneditor.formats import extent, files
from bneditor.model import limits
from tests import oversized
from tests.networks import needs_shared
from tests.shared import SHARED

NAMED = {
    "nodes": "501 nodes; the limit is 500",
    "states": "10,001 states",
    "parents": "49 parents",
    "table cells": "8,388,608 cells",
    "all cells": "16,777,216 cells in all",
    "nesting": "nested",
}


@pytest.mark.parametrize(("limit", "suffix"), [case[:2] for case in oversized.texts()])
def test_a_file_just_past_a_limit_is_refused_by_its_name(limit, suffix, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 500)
    [text] = [text for *case, text in oversized.texts() if case == [limit, suffix]]
    with pytest.raises(bneditor.Error, match=NAMED[limit]):
        files.read(text().encode())


@pytest.mark.parametrize("suffix", ["json", "net", "dne", "xdsl", "xmlbif", "pgmx", "dag", "dot"])
def test_too_many_nodes_are_refused_before_the_end_is_reached(suffix, monkeypatch):
    monkeypatch.setattr(extent, "_MOST_NAMES", 50)
    text = oversized.WRITERS[suffix]([oversized.Node(f"N{i}") for i in range(200)])
    with pytest.raises(bneditor.TooLargeError, match="more nodes than the limit"):
        files.read(text[: len(text) // 2].encode())


def test_json_with_too_many_values_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(limits, "JSON_VALUES", 50)
    with pytest.raises(bneditor.TooLargeError, match="more values"):
        files.read(b'{"nodes": [' + b"[]," * 51)


@needs_shared
@pytest.mark.parametrize("name", ["munin", "diabetes", "mildew"])  # the most nodes, bytes and cells
def test_the_limits_are_ten_times_the_largest_public_networks(name):
    network = bneditor.load(path := SHARED / "corpus" / "bnlearn" / f"{name}.bif").network
    cells = [node.distribution.cells for node in network]
    assert 10 * path.stat().st_size < limits.FILE_BYTES and 10 * len(network) < limits.NODES
    assert 10 * max(len(node.states) for node in network) < limits.STATES
    assert 10 * max(cells) < limits.TABLE_CELLS and 10 * sum(cells) < limits.NETWORK_CELLS
