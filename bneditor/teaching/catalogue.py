"""Every topic that can be explained, and what each needs to be told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bneditor.errors import ModelError, UnknownNameError, listing
from bneditor.inference.assumptions import find_latent_confounders
from bneditor.model.dag import NodeId
from bneditor.model.lesson import Panel, Step
from bneditor.teaching.case import Case
from bneditor.teaching.caveats import describe_latent_confounders
from bneditor.teaching.report import Report, Tone
from bneditor.teaching.topics import (
    audit,
    ball,
    blanket,
    changes,
    comparing,
    counts,
    doing,
    elimination,
    factorisation,
    influence,
    likeliest,
    marginal_map,
    numbers,
    paths,
    population,
    sensitivity,
    structure,
    table,
)


@dataclass(frozen=True, slots=True)
class Topic:
    key: str
    title: str
    write: Callable[[Case, Report], None]
    roles: tuple[str, ...] = ()  # what its first and second nodes are called
    takes_sets: bool = False
    takes_state: bool = False
    graph_only: bool = False  # it never waits for inference
    cites_unset_tables: bool = True  # false if it decides for itself which ones matter

    def sides(
        self, first: Sequence[NodeId], second: Sequence[NodeId]
    ) -> tuple[Sequence[NodeId], Sequence[NodeId]]:
        """As much of the two sets as the topic asks about."""
        most = None if self.takes_sets else 1
        return first[:most] if self.roles else (), second[:most] if self.roles[1:] else ()


_NODE, _PAIR = ("Node",), ("X", "Y")
TOPICS = {
    topic.key: topic
    for topic in (
        Topic(
            "paths",
            "Why separated, or why not",
            paths.write,
            _PAIR,
            takes_sets=True,
            graph_only=True,
        ),
        Topic("ball", "Bayes ball", ball.write, ("From",), takes_sets=True, graph_only=True),
        Topic(
            "numbers",
            "Graph against numbers",
            numbers.write,
            _PAIR,
            takes_sets=True,
            cites_unset_tables=False,
        ),
        Topic("changes", "Changes and explaining away", changes.write),
        Topic("influence", "Which findings matter", influence.write, _NODE, takes_state=True),
        Topic("population", "Count it in a population", population.write, _NODE, takes_state=True),
        Topic("factorisation", "Factorisation", factorisation.write, graph_only=True),
        Topic("blanket", "A node given everything else", blanket.write, _NODE),
        Topic("elimination", "Variable elimination", elimination.write, _NODE, takes_state=True),
        Topic(
            "relatives",
            "Ancestors and descendants",
            structure.write_relatives,
            _NODE,
            graph_only=True,
        ),
        Topic(
            "independencies",
            "Implied independencies",
            structure.write_independencies,
            graph_only=True,
        ),
        Topic("moral", "Moral graph", structure.write_moral_graph, graph_only=True),
        Topic("equivalents", "Equivalent graphs", structure.write_equivalents, graph_only=True),
        Topic(
            "doing",
            "Seeing and doing",
            doing.write,
            ("Effect", "Cause"),
            takes_state=True,
            cites_unset_tables=False,
        ),
        Topic("mpe", "Most probable explanation", likeliest.write),
        Topic("map", "Marginal MAP", marginal_map.write, ("Nodes",), takes_sets=True),
        Topic(
            "sensitivity", "Sensitivity to the tables", sensitivity.write, _NODE, takes_state=True
        ),
    )
}
# It needs a second model, which only the editor can hand it.
COMPARISON = Topic("compare", "Compared with another model", comparing.write, graph_only=True)
# The editor shows these in other tabs.
_ELSEWHERE = {
    topic.key: topic
    for topic in (
        Topic("table", "Table", table.write, _NODE, graph_only=True),
        Topic("counts", "Counts", counts.write, _PAIR, takes_sets=True, graph_only=True),
        Topic("fit", "Graph against data", audit.write, graph_only=True),
    )
}


def topic_of(panel: Panel) -> Topic | None:
    return _ELSEWHERE.get(panel) or TOPICS.get(panel)


def lacks_nodes(step: Step) -> bool:
    topic = topic_of(step.panel)
    return topic is not None and not all([step.asked, step.against][: len(topic.roles)])


def topic_named(key: str) -> Topic:
    if key not in TOPICS:
        raise UnknownNameError(f'There is no topic "{key}". There are {listing([*TOPICS], 99)}.')
    return TOPICS[key]


def explain(topic: Topic, case: Case) -> Report:
    sides = [side for side in (case.first, case.second) if side]
    if len(sides) != len(topic.roles) or (sides and not case.first):
        wanted = ("no node", "one node", f"two nodes: {listing(topic.roles)}")[len(topic.roles)]
        raise ModelError(f'The topic "{topic.key}" takes {wanted}.')
    if not topic.takes_sets and any(len(side) > 1 for side in sides):
        raise ModelError(f'The topic "{topic.key}" takes single nodes, not sets.')
    case.check_apart()
    if not case.network:
        raise ModelError("The network has no nodes yet.")
    report = Report()
    if topic.cites_unset_tables and not topic.graph_only:
        case.note_unset_tables(report, case.unset_tables)
    if not topic.graph_only and topic.write is not doing.write:  # which makes its own interventions
        targets = [*case.first, *case.second] or case.network.nodes
        if confounders := find_latent_confounders(case.network, targets, case.others):
            report.say(describe_latent_confounders(case.network, confounders), Tone.PROBLEM)
    topic.write(case, report)
    return report
