"""Files past each limit, in every format that is read."""

import json
from typing import NamedTuple

from bneditor.model import limits


class Node(NamedTuple):
    name: str
    states: tuple[str, ...] = ("a", "b")
    parents: tuple[str, ...] = ()


def _children(count, parents):
    roots = [Node(f"P{i}") for i in range(parents)]
    return roots + [Node(f"C{i}", parents=tuple(n.name for n in roots)) for i in range(count)]


def networks(times=1):
    """By the limit that each passes, and `times` as far where the file grows with it."""
    return {
        "nodes": lambda: [Node(f"N{i}") for i in range(times * limits.NODES + 1)],
        "states": lambda: [Node("N", tuple(f"s{i}" for i in range(times * limits.STATES + 1)))],
        "parents": lambda: _children(1, limits.PARENTS + 1),
        "table cells": lambda: _children(1, limits.TABLE_CELLS.bit_length() - 1),
        "all cells": lambda: _children(200 * times, limits.TABLE_CELLS.bit_length() - 2),
    }


def _each(pattern, items):
    return "".join(map(pattern.format, items))


def _json(nodes):
    return json.dumps({"format": "bneditor", "version": 1, "nodes": [n._asdict() for n in nodes]})


def _condition(node, separator):
    return node.name + f" | {separator.join(node.parents)}" * bool(node.parents)


def _bif(nodes):
    return "".join(
        f"variable {n.name} {{ type discrete [{len(n.states)}] {{{', '.join(n.states)}}}; }}\n"
        f"probability ({_condition(n, ', ')}) {{ default 1{', 0' * (len(n.states) - 1)}; }}\n"
        for n in nodes
    )


def _dsc(nodes):
    return 'belief network "K"\n' + "".join(
        f"node {n.name} {{ type : discrete [{len(n.states)}] = "
        f"{{{json.dumps(n.states)[1:-1]}}}; }}\n"
        f"probability ({_condition(n, ', ')}) {{ default : 1{', 0' * (len(n.states) - 1)}; }}\n"
        for n in nodes
    )


def _net(nodes):
    return "net { }\n" + "".join(
        f"node {n.name} {{ states = ({' '.join(map(json.dumps, n.states))}); }}\n"
        f"potential ({_condition(n, ' ')}) {{ }}\n"
        for n in nodes
    )


def _dne(nodes):
    blocks = "".join(
        f"node {n.name} {{ kind = NATURE; discrete = TRUE; states = ({', '.join(n.states)}); "
        f"parents = ({', '.join(n.parents)}); }};\n"
        for n in nodes
    )
    return f"bnet K {{\n{blocks}}};"


def _xdsl(nodes):
    state = '<state id="{}"/>'
    tables = "".join(
        f'<cpt id="{n.name}">{_each(state, n.states)}<parents>{" ".join(n.parents)}</parents>'
        f"<probabilities>1{' 0' * (len(n.states) - 1)}</probabilities></cpt>\n"
        for n in nodes
    )
    return f"<smile><nodes>{tables}</nodes></smile>"


def _xmlbif(nodes):
    parts = "".join(
        f"<VARIABLE><NAME>{n.name}</NAME>{_each('<OUTCOME>{}</OUTCOME>', n.states)}</VARIABLE>"
        f"<DEFINITION><FOR>{n.name}</FOR>{_each('<GIVEN>{}</GIVEN>', n.parents)}"
        f"<TABLE>1{' 0' * (len(n.states) - 1)}</TABLE></DEFINITION>\n"
        for n in nodes
    )
    return f"<BIF><NETWORK>{parts}</NETWORK></BIF>"


def _pgmx(nodes):
    state, variable = '<State name="{}"/>', '<Variable name="{}"/>'
    variables = "".join(
        f'<Variable name="{n.name}" type="finiteStates" role="chance">'
        f"<States>{_each(state, n.states)}</States></Variable>\n"
        for n in nodes
    )
    links = "".join(
        f'<Link directed="true">{_each(variable, (parent, n.name))}</Link>'
        for n in nodes
        for parent in n.parents
    )
    return (
        f'<ProbModelXML><ProbNet type="BayesianNetwork"><Variables>{variables}</Variables>'
        f"<Links>{links}</Links></ProbNet></ProbModelXML>"
    )


def _dag(nodes):
    lines = (f"{n.name}\n" + _each("{} -> " + f"{n.name}\n", n.parents) for n in nodes)
    return f"dag {{\n{''.join(lines)}}}"


def _write_dot(nodes):
    return _dag(nodes).replace("dag", "digraph", 1)


def _write_tetrad(nodes):
    edges = "".join(_each("1. {} --> " + f"{node.name}\n", node.parents) for node in nodes)
    return f"Graph Nodes:\n{';'.join(node.name for node in nodes)}\n\nGraph Edges:\n{edges}"


def _write_uai(nodes):
    """Only nodes without parents get a table: the scopes before the tables decide each limit."""
    indexes = {node.name: index for index, node in enumerate(nodes)}
    scopes = [[indexes[name] for name in (*node.parents, node.name)] for node in nodes]
    lines = [[len(nodes)], [len(node.states) for node in nodes], [len(nodes)]]
    lines += [[len(scope), *scope] for scope in scopes]
    lines += [[len(n.states), 1, *[0] * (len(n.states) - 1)] for n in nodes if not n.parents]
    return "BAYES\n" + "".join(_each("{} ", line) + "\n" for line in lines)


WRITERS = {
    "json": _json,
    "bif": _bif,
    "dsc": _dsc,
    "net": _net,
    "dne": _dne,
    "xdsl": _xdsl,
    "xmlbif": _xmlbif,
    "pgmx": _pgmx,
    "dag": _dag,
    "dot": _write_dot,
    "tetrad": _write_tetrad,
    "uai": _write_uai,
}
_NESTED = {
    "json": ('{"format": "bneditor", "version": 1, "nodes": ', "[", "]", "}"),
    "net": ("net { }\nnode A ", "{ a ", "b = 1; }", ""),
    "dne": ("bnet K ", "{ a ", "b = 1; }", ""),
    "xdsl": ("<smile>", "<a>", "</a>", "</smile>"),
    "xmlbif": ("<BIF>", "<a>", "</a>", "</BIF>"),
    "pgmx": ("<ProbModelXML>", "<a>", "</a>", "</ProbModelXML>"),
    "dag": ("dag ", "{ ", "}", ""),
    "dot": ("digraph ", "{ ", "}", ""),
}


def texts(times=1):
    """Each limit and format, with a function that gives the file's text."""
    for limit, nodes in networks(times).items():
        for suffix, write in WRITERS.items():
            # A graph without tables has no states, and its nodes become noisy.
            bare = suffix in ("dag", "dot", "tetrad") and limit != "nodes"
            # These spell every number out, so a small file fails for want of numbers first.
            if not bare and (limit, suffix) not in (("all cells", "xdsl"), ("all cells", "xmlbif")):
                yield limit, suffix, lambda write=write, nodes=nodes: write(nodes())
    for suffix, (start, opening, closing, end) in _NESTED.items():
        # JSON that Python can parse fails on its schema instead.
        depth = times * (10**6 if suffix == "json" else limits.NESTING + 1)
        text = start + opening * depth + closing * depth + end
        yield "nesting", suffix, lambda text=text: text
