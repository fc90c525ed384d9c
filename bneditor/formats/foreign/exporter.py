"""What the writers share: valid identifiers, full tables, and notes on what is not held."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from anyascii import anyascii

from bneditor.errors import FileError, listing
from bneditor.formats.foreign.placing import card_size
from bneditor.formats.foreign.remarks import worded
from bneditor.model.chain import Chain
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Point
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.snapshot import Model
from bneditor.model.table import Array, Table

type Spelling = Callable[[str], str]  # the nearest name that the format takes
_SIGNS = {"<=": "le", ">=": "ge", "<": "lt", ">": "gt", "+": "plus", "-": "minus"}
_SIGN = re.compile(r"[<>]=?|\+|(?<!\w)-(?=\d)")
_NOT_IDENTIFIER = re.compile(r"[^\w\x80-\U0010ffff]+")
_UNSET: dict[type, str] = {
    Table: "as uniform",
    NoisyMax: "as causes without effect",
    Gaussian: "with mean 0 and standard deviation 1",
}


def word(name: str, reserved: Collection[str] = (), allows_unicode: bool = False) -> str:
    """Letters, digits and underscores, starting with a letter.

    Non-ASCII letters are transliterated unless `allows_unicode`.
    """
    text = "".join(
        character if allows_unicode and _is_letter(character) else anyascii(character)
        for character in unicodedata.normalize("NFC", name)
    )
    if _NOT_IDENTIFIER.search(text):
        text = _SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", text)
        text = _NOT_IDENTIFIER.sub("_", text).strip("_")
    text = text[:200] if text[:1].isalpha() else f"x{text[:200]}"
    return f"{text}_" if text.lower() in reserved else text


def _is_letter(character: str) -> bool:
    """Combining marks count, since Indic scripts write vowels with them."""
    return unicodedata.category(character) in ("Lu", "Ll", "Lt", "Lo", "Lm", "Mn", "Mc")


def unique(names: Sequence[str], spell: Spelling, fold: Spelling = str) -> list[str]:
    """Names that are valid as they stand come first, so that they stay as they are."""
    spelt, taken = list(map(spell, names)), dict[str, int]()
    for at in sorted(range(len(names)), key=lambda at: spelt[at] != names[at]):
        base = spelt[at]
        while fold(spelt[at]) in taken:
            taken[fold(base)] += 1
            spelt[at] = f"{base}_{taken[fold(base)]}"
        taken[fold(spelt[at])] = 1
    return spelt


def number_list(values: Iterable[float], separator: str = " ") -> str:
    return separator.join(map(repr, values))


class Export:
    def __init__(
        self,
        model: Model,
        name: str,
        spell: Spelling,
        spell_state: Spelling,
        fold: Spelling = str,
        titled: bool = True,
    ) -> None:
        """`name` is the format's. If `titled`, it holds a name beside each identifier."""
        if not model.network:
            raise FileError("The model has no nodes to export.")
        self.model, self._name = model, name
        self._remarks: dict[str, list[str]] = {}
        nodes = list(model.network)
        ids = unique([(titled and node.identifier) or node.name for node in nodes], spell, fold)
        self.ids = {node.id: new for node, new in zip(nodes, ids, strict=True)}
        self.states = {node.id: unique(node.states, spell_state, fold) for node in nodes}

    @property
    def nodes(self) -> list[Node]:
        return list(self.model.network)

    @property
    def notes(self) -> list[str]:
        return [worded(text, names) for text, names in self._remarks.items()]

    def remark(self, text: str, node: Node | None = None) -> None:
        """Where there are nodes, `text` has {} for their names."""
        self._remarks.setdefault(text, []).extend([node.name] if node else [])

    def leave_out(self, *kept: str) -> None:
        """Say what the model has beyond its network, apart from the parts that are `kept`."""
        model = self.model
        parts = {
            "the evidence": model.evidence,
            "the lesson": model.lesson,
            "the data": model.data and model.data.saved,
            "the notes": model.diagram.notes,
            "the title": model.title,
            "the author": model.author,
            "the descriptions": model.description or any(n.description for n in model.network),
            "the states and probabilities": model.network,
        }
        if lost := [part for part, present in parts.items() if present and part not in kept]:
            self.remark(f"{self._name} does not hold {listing(lost)}.")

    def tell_of_renaming(self) -> None:
        for node in self.model.network:
            if self.ids[node.id] not in (node.name, node.identifier) or (
                tuple(self.states[node.id]) != node.states
            ):
                self.remark(
                    f"{self._name} takes only plain identifiers, so other programs may show "
                    "other names for the nodes or states of {}. The file keeps the real ones too.",
                    node,
                )

    def drop_continuous(self) -> None:
        """No discrete node depends on them, so no probability of the rest changes."""
        network = self.model.network
        for node in map(network.__getitem__, network.continuous(network.nodes)):
            self.remark(
                f"{self._name} has no continuous nodes, so these were left out: {{}}. "
                "Discretise them, or use NET or XDSL.",
                node,
            )
        rest = Network((node for node in network if not node.continuous), network)
        if not rest:
            raise FileError(f"{self._name} has no continuous nodes. Use NET or XDSL.")
        self.model = replace(self.model, network=rest)

    def rows(self, node: Node, compact: bool = False) -> Array:
        """Its full table or, if the format is to hold it `compact`, its own rows."""
        found = node.distribution
        if found.has_unset:
            self.remark(f"Rows that are not set were written {_UNSET[type(found)]}: {{}}.", node)
        if compact:
            return found.rows
        if isinstance(found, Chain) or (isinstance(found, Table) and found.chosen):
            self.remark("Written as full tables: {}.", node)
        return node.table().rows

    def positions(self) -> dict[NodeId, Point]:
        """For every node."""
        from bneditor.graph.layout import missing  # slow to import, and rarely wanted

        network, known = self.model.network, self.model.diagram.positions
        sizes = {node.id: card_size(node.name, node.states) for node in network}
        return {**known, **missing(network.dag, sizes, known)}


WHOLE_NETWORK = ("the title", "the author", "the descriptions", "the states and probabilities")
