"""Which nodes make up the Markov blanket?"""

import random
from collections.abc import Iterator
from functools import partial

from bneditor.graph.blanket import Role, blanket
from bneditor.model.dag import NodeId
from bneditor.teaching.case import Case
from bneditor.teaching.quiz.question import Draft, Kind, Picture, Question, bare_graph
from bneditor.teaching.report import Marks

_NOUNS = {
    Role.PARENT: ("parent", "parents"),
    Role.CHILD: ("child", "children"),
    Role.COPARENT: ("co-parent", "co-parents"),
}


def drafts(case: Case, rng: random.Random) -> Iterator[Draft]:
    nodes = list(case.network.nodes)
    for node in rng.sample(nodes, len(nodes)):
        if roles := blanket(case.network.dag, node):
            shared = Role.COPARENT in roles.values()
            tests = "co-parents belong to it" if shared else "more distant relatives do not belong"
            yield Draft(None, tests, partial(_write, case, node))


def _write(case: Case, node: NodeId, tests: str) -> Question:
    roles, name = blanket(case.network.dag, node), case.name(node)
    others = [other for other in case.network.nodes if other != node]
    groups = [
        f"the {nouns[len(members) > 1]} {case.names(members)}"
        for role, nouns in _NOUNS.items()
        if (members := [member for member in roles if roles[member] is role])
    ]
    explanation = (
        "A blanket holds a node's parents, its children and their other parents. "
        f"{name} has {'; '.join(groups)}."
    )
    if Role.COPARENT in roles.values():
        explanation += " A co-parent belongs because observing the shared child opens the collider."
    tags = {member: role.value for member, role in roles.items()}
    return Question(
        Kind.BLANKET,
        f"Which nodes make up the Markov blanket of {name}?",
        tuple(case.network.names(others)),
        frozenset(index for index, other in enumerate(others) if other in roles),
        explanation,
        tests,
        Picture(bare_graph(), Marks({node: "this node"})),
        Picture(bare_graph(), Marks(tags | {node: "this node"})),
    )
