import random
import re

import networkx as nx
import pytest

import bneditor
from bneditor import ImpossibleEvidenceError, Reasoner
from bneditor.inference.inquiry import Inquiry
from bneditor.model.evidence import resolve
from bneditor.teaching.case import Case
from bneditor.teaching.catalogue import TOPICS
from bneditor.teaching.topics.explaining_away import explaining_away
from tests.networks import brute_force, is_open, random_evidence, random_findings, random_model


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_every_topic_answers_for_any_network_and_findings(topic):
    answered = 0
    for seed in range(120):
        model, rng = random_model(seed, zeros=0.5 * (seed % 2)), random.Random(seed)
        if len(model.names) < len(topic.roles):
            continue
        findings = random_findings(model, rng)
        names = rng.sample(model.names, len(topic.roles))
        try:
            text = Reasoner(model, **findings).explain(topic.key, *names)
        except ImpossibleEvidenceError:
            assert not topic.graph_only
            asked = {
                kind: {n: v for n, v in found.items() if n not in names}
                for kind, found in findings.items()
            }
            assert brute_force(model, **asked)[0] == 0
        else:
            assert text and not re.search(r"\b(nan|inf)\b", text)
            answered += 1
    assert answered > 60


def test_the_path_given_for_explaining_away_is_a_real_open_path_with_a_collider():
    named = 0
    for seed in range(400):
        model, rng = random_model(seed, most_nodes=9), random.Random(seed)
        network, directed = model.network, bneditor.to_networkx(model)
        evidence = resolve(network, random_evidence(model, rng))
        previous = dict(list(evidence.items())[:-1])
        case = Case(Inquiry(bneditor.Engine(model)), evidence, previous=previous)
        for away in filter(None, (explaining_away(case, node) for node in network.nodes)):
            path = network.names(away.path.nodes)
            assert nx.is_simple_path(directed.to_undirected(), path)
            assert is_open(directed, path, set(network.names(previous)))
            assert "collider" in [junction.kind for junction in away.path.junctions]
            named += 1
    assert named > 15
