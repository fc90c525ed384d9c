"""The syntax of dagitty before version 2: vertex lines, an empty line, and adjacency lines."""

from urllib.parse import unquote

from bneditor.formats.foreign.dagitty import apply_attribute
from bneditor.formats.foreign.graph_importer import GraphImporter
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import at_line


def read(text: str) -> Importer:
    importer, is_adjacency = GraphImporter("dagitty"), False
    for line_number, line in enumerate(text.split("\n"), 1):
        # A word such as @0.5,1 is a vertex's position or an edge's bend point.
        names = [unquote(word) for word in line.split() if not word.startswith("@")]
        if not names:
            is_adjacency = bool(importer.variables)
        elif is_adjacency:
            parent, *children = (importer.find(name, line_number) for name in names)
            importer.add_edges([parent], "->", children, line_number)
        elif len(names) != 2 or names[1].strip("1EOAUS"):
            raise at_line(line_number, "expected a vertex such as A E @0,1, or an empty line.")
        else:
            node = importer.ensure_node(names[0], line_number)
            apply_attribute(node, "pos", line.rpartition(" @")[2])
            for status in names[1].lower():
                apply_attribute(node, status, "")
    return importer.link_nodes()
