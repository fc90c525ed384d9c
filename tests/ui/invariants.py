"""What must hold of a window at rest, whatever has been done to it."""

import math

import networkx as nx
import pytest
import shiboken6

from bneditor.formats import native
from bneditor.model.evidence import Intervention, Likelihood
from bneditor.ui.canvas.scene import Scene
from tests.networks import brute_force


def drawn(scene):
    return (
        {key: (item.pos(), item.outline, item.face) for key, item in scene.nodes.items()},
        {key: (item.route, item.shown) for key, item in scene.arrows.items()},
        {key: item.shown for key, item in scene.notes.items()},
    )


def check(ui):
    """Gives the names of the checks that applied."""
    ui.settle()
    session, model, done = ui.session, ui.model, ["checks"]
    assert not session.document.previewing, "a drag was left unfinished"
    fresh = Scene(session)
    for shown, wanted in zip(drawn(ui.canvas.sheet), drawn(fresh), strict=True):
        for key in shown.keys() | wanted.keys():
            assert shown.get(key) == wanted.get(key), (key, shown.get(key), wanted.get(key))
    shiboken6.delete(fresh)
    assert native.write(native.read(text := native.write(model))) == text
    assert session.selection.chosen.nodes <= model.network.nodes.keys()
    assert ui.window.isWindowModified() == session.document.modified
    if (
        0 < math.prod(len(node.states) for node in model.network) <= 20_000
        and len(model.names) < 20
    ):
        _, expected = brute_force(model, model.findings, model.interventions, model.likelihoods)
        if expected or not ui.session.beliefs.result.possible:  # brute force can underflow
            for node in model.network:
                wanted = expected and pytest.approx(expected[node.name], abs=1e-9)
                assert session.beliefs.posterior(node) == wanted, node.name
                assert ui.posterior(node.name) in (None, wanted)
            done.append("against brute force")
    if session.relations and len(model.names) < 20:
        assert set(session.relations.separation.separated) == _separated(
            model, session.relations.focus
        )
        done.append("against networkx")
    return done


def _separated(model, focus):
    evidence = {node: finding for node, finding in model.evidence.items() if node != focus}
    graph = nx.DiGraph(list(model.network.dag.arrows()))
    graph.add_nodes_from(model.network.nodes)
    given = set()
    for node, finding in model.evidence.items():
        if isinstance(finding, Intervention):
            graph.remove_edges_from(list(graph.in_edges(node)))
    for node, finding in evidence.items():
        if isinstance(finding, Likelihood) and sum(map(bool, finding.weights)) > 1:
            graph.add_edge(node, ("seen", node))
            given.add(("seen", node))
        else:
            given.add(node)
    free = model.network.nodes.keys() - given - {focus}
    return {node for node in free if nx.is_d_separator(graph, {focus}, {node}, given)}


class History:
    """Undoing everything gives what was opened, and redoing it gives the present."""

    def __init__(self, ui):
        self._ui, self._document = ui, ui.session.document
        self._note_start()
        self._document.replaced.connect(self._note_start)

    def _note_start(self):
        self._start = self._document.revision

    def check(self):
        self._ui.session.finishing.emit()
        end, history = self._document.revision, self._document.history
        steps = history.index()
        history.setIndex(0)
        assert self._document.revision == self._start
        history.setIndex(steps)
        assert self._document.revision == end
