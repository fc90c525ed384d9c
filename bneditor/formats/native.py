"""The native JSON format: data only, laid out to be read and diffed by people."""

import json
from collections.abc import Iterable
from dataclasses import replace

import msgspec

from bneditor.errors import Error, FileError, located
from bneditor.formats import native_schema
from bneditor.formats.native_data import column_fields, data_rows, read_data
from bneditor.formats.native_parser import parse_file
from bneditor.formats.native_schema import FORMAT, VERSION
from bneditor.formats.native_steps import evidence_fields, read_evidence, read_step, step_fields
from bneditor.formats.native_training import get_training_fields, read_training
from bneditor.model.builder import Builder, checked_point
from bneditor.model.dataset import Dataset
from bneditor.model.diagram import Look, Note, View
from bneditor.model.drafts import Row, Rows, check_draft
from bneditor.model.intervals import format_intervals
from bneditor.model.lesson import check_step_count, checked_lesson
from bneditor.model.network import Node
from bneditor.model.snapshot import Model
from bneditor.model.specs import KINDS, spec_of
from bneditor.model.table import Table


def read(data: bytes | str) -> Model:
    file = parse_file(data)
    builder = Builder(file.title, file.description, file.author, format_version=file.version)
    for node in file.nodes:
        builder.add(
            node.name,
            node.states,
            node.parents,
            node.table,
            description=node.description,
            position=node.position,
            latent=node.latent,
            identifier=node.identifier,
            counts=node.counts,
            intervals=node.intervals,
            **{kind: _plain(getattr(node, kind)) for kind in KINDS[1:]},
        )
    model = builder.build()
    drafts = [(model.network.named(node.name), node.drafts) for node in file.nodes if node.drafts]
    model = model.with_drafts({node.id: _read_drafts(node, saved) for node, saved in drafts})
    try:
        evidence = read_evidence(model.network, file.evidence)
    except Error as error:
        raise FileError(f'In "evidence": {error}') from None
    try:
        focus = None if file.view.focus is None else model.network.named(file.view.focus).id
    except Error as error:
        raise FileError(f'In "view": {error}') from None
    notes = {
        index: Note(note.text, checked_point(note.position, f"note {index + 1}"))
        for index, note in enumerate(file.notes)
    }
    check_step_count(len(file.lesson))
    steps = []
    for number, saved in enumerate(file.lesson, 1):
        try:
            steps.append(read_step(model.network, saved))
        except Error as error:
            raise FileError(f"Step {number}: {error}") from None
    try:
        dataset = read_data(file.data) if file.data else None
    except Error as error:
        raise FileError(f'In "data": {error}') from None
    return replace(
        model,
        data=dataset,
        training=read_training(model.network, file.training) if file.training else None,
        aggregates=file.aggregates,
        data_source=file.data_source,
        diagram=replace(model.diagram, notes=notes),
        evidence=evidence,
        view=View(focus, file.view.look),
        lesson=checked_lesson(steps),
    )


def _read_drafts(node: Node, drafts: Iterable[native_schema.Draft]) -> Rows:
    rows: dict[int, Row] = {}
    for draft in drafts:
        with located(f'Node "{node.name}", draft of row {draft.row}'):
            check_draft(node, draft.row - 1, draft.values)
            if draft.row - 1 in rows:
                raise FileError("It is given twice.")
        rows[draft.row - 1] = draft.values
    return rows


def _plain(spec: object) -> object:
    """A struct as the builder takes it, without the fields that were not given."""
    plain = msgspec.to_builtins(spec)
    return {k: v for k, v in plain.items() if v is not None} if isinstance(plain, dict) else plain


def write(model: Model) -> bytes:
    fields = {"format": _inline(FORMAT), "version": _inline(VERSION)}
    about = {"title": model.title, "author": model.author, "description": model.description}
    fields |= {key: _inline(text) for key, text in about.items() if text}
    fields["nodes"] = _block("[]", [_node(model, node) for node in model.network], 1)
    if evidence := model.without_case().evidence:
        fields["evidence"] = _lined(evidence_fields(model.network, evidence), 1)
    if model.diagram.notes:
        notes = [
            _inline({"text": note.text, "position": _whole(note.position)})
            for note in model.diagram.notes.values()
        ]
        fields["notes"] = _block("[]", notes, 1)
    view = {}
    if model.view.focus is not None:
        view["focus"] = model.network[model.view.focus].name
    if model.view.look is not Look.CARDS:
        view["look"] = model.view.look.value
    if view:
        fields["view"] = _inline(view)
    if model.lesson:
        steps = [_lined(step_fields(model.network, step), 2) for step in model.lesson]
        fields["lesson"] = _block("[]", steps, 1)
    if model.data and model.data.saved:
        fields["data"] = _data(model.data)
    if model.unsaved_data_source:
        fields["data_source"] = _inline(model.unsaved_data_source)
    if model.aggregates and not model.data:
        records = [_lined(msgspec.to_builtins(record), 2) for record in model.aggregates]
        fields["aggregates"] = _block("[]", records, 1)
    if model.training:
        training = get_training_fields(model.network, model.training)
        parts = {
            k: _lined(v, 2) if isinstance(v, dict) else _inline(v) for k, v in training.items()
        }
        fields["training"] = _object(parts, 1)
    # Half a surrogate pair, which free text can hold, is written as its JSON escape.
    return (_object(fields, 0) + "\n").encode(errors="backslashreplace")


def _node(model: Model, node: Node) -> str:
    fields = {"name": _inline(node.name)}
    if node.description:
        fields["description"] = _inline(node.description)
    if node.states:
        fields["states"] = _inline(node.states)
    if node.intervals:
        fields["intervals"] = _inline(format_intervals(node.intervals))
    if node.parents:
        fields["parents"] = _inline(model.network.names(node.parents))
    if node.id in model.diagram.positions:
        fields["position"] = _inline(_whole(model.diagram.positions[node.id]))
    if node.identifier:
        fields["identifier"] = _inline(node.identifier)
    if node.latent:
        fields["latent"] = _inline(True)
    kind, spec = spec_of(model.network, node)
    if isinstance(spec, dict):
        parts = {k: _lined(v, 4) if isinstance(v, dict) else _inline(v) for k, v in spec.items()}
        fields[kind] = _object(parts, 3)
    elif kind != "table":
        fields[kind] = _block("[]", [*map(_inline, spec)], 3)
    elif any(spec):
        rows = [msgspec.json.encode(row).decode().replace(",", ", ") for row in spec]
        fields[kind] = _block("[]", rows, 3)
    if isinstance(table := node.distribution, Table) and table.counts is not None:
        counts = map(table.counts_in, range(len(table.rows)))
        fields["counts"] = _block("[]", [_inline(row and _whole(row)) for row in counts], 3)
    if draft_rows := sorted(model.drafts.rows.get(node.id, {}).items()):
        drafts = [_inline({"row": index + 1, "values": row}) for index, row in draft_rows]
        fields["drafts"] = _block("[]", drafts, 3)
    return _object(fields, 2)


def _data(data: Dataset) -> str:
    fields = {"source": _inline(data.source)} if data.source else {}
    fields["columns"] = _block("[]", [*map(_inline, column_fields(data))], 2)
    if data.counts is not None:
        fields["counted"] = _inline(True)
    fields["rows"] = _block("[]", [*map(_inline, data_rows(data))], 2)
    return _object(fields, 1)


def _whole(values: Iterable[float]) -> list[float]:
    return [int(value) if value == int(value) else value for value in values]


def _inline(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _lined(values: dict[str, object], depth: int) -> str:
    return _object({key: _inline(value) for key, value in values.items()}, depth)


def _object(fields: dict[str, str], depth: int) -> str:
    return _block("{}", [f"{_inline(key)}: {text}" for key, text in fields.items()], depth)


def _block(brackets: str, lines: list[str], depth: int) -> str:
    if not lines:
        return brackets
    outer = "\n" + "  " * depth
    inner = outer + "  "
    return brackets[0] + inner + f",{inner}".join(lines) + outer + brackets[1]
