"""Writer of Graphviz DOT."""

from bneditor.formats.foreign.exporter import Export
from bneditor.model.snapshot import Model


def _string(text: str) -> str:
    """Graphviz reads both backslashes and HTML entities in a label."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + escaped.replace("\n", "\\n") + '"'


def write(model: Model) -> tuple[str, list[str]]:
    export = Export(model, "DOT", str, str)
    export.leave_out("the title", "the descriptions")
    names = {node.id: _string(node.name) for node in model.network}
    lines = [f"tooltip={_string(model.description)}"] * bool(model.description)
    for node in model.network:
        attributes = [f"label={names[node.id]}", *["style=dashed"] * node.latent]
        attributes += ["peripheries=2"] * node.continuous
        attributes += [f"tooltip={_string(node.description)}"] * bool(node.description)
        if at := model.diagram.positions.get(node.id):
            # Its y points up. A plain minus would write 0 as -0.
            attributes.append(f'pos="{at[0]:.0f},{0 - at[1]:.0f}"')
        lines.append(f"{names[node.id]} [{', '.join(attributes)}]")
    lines += (f"{names[parent]} -> {names[child]}" for parent, child in model.network.dag.arrows())
    body = "".join(f"  {line};\n" for line in lines)
    return f"digraph {_string(model.title)} {{\n{body}}}\n", export.notes
