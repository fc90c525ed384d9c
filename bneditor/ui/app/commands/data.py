"""The commands of the Data menu."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bneditor.editing.findings import release_case
from bneditor.ui.app.commands.common import OnCanvas
from bneditor.ui.state.actions import Command
from bneditor.ui.state.desk import Page

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window


def data_commands(window: Window) -> Iterator[Command]:
    sources, studies, desk = window.sources, window.studies, window.panel.data.desk
    session, show = window.session, window.panel.show_data

    def has_data() -> bool:
        return desk.data is not None

    def has_data_or_source() -> bool:
        return has_data() or bool(session.model.data_source)

    def has_both() -> bool:
        return bool(desk.data and desk.network)

    yield Command("data:open", "&Open Data…", sources.choose_and_open, ["Ctrl+Shift+O"])
    for name, text, run, enabled in (
        ("paste", "&Paste Data", sources.paste, None),
        ("type", "T&ype Counts…", sources.type_counts, None),
        ("sample", "&Sample Cases…", sources.sample, lambda: desk.network),
        ("columns", "Data &Columns…", sources.edit_columns, has_data),
        ("nodes", "&Add Columns as Nodes", studies.add_nodes, has_data),
        ("states", "Give Nodes Their Colu&mns' States…", studies.restate_nodes, has_both),
        ("counts", "Contin&gency Table", partial(show, Page.COUNTS), has_data),
        ("fit", "Test Grap&h against Data", partial(show, Page.FIT), has_both),
        ("tables", "Learn &Tables", studies.learn_tables, has_both),
        ("graph", "&Learn Graph…", studies.learn_graph, has_data),
        ("predict", "Pre&dict Every Row", studies.predict, has_both),
        (
            "predictions",
            "Export Pred&ictions…",
            sources.export_predictions,
            lambda: desk.prediction,
        ),
        ("export", "&Export Data…", sources.export, has_data),
        ("remove", "&Remove Data", sources.remove, has_data_or_source),
    ):
        yield Command(f"data:{name}", text, run, enabled=enabled)
    yield OnCanvas("case:next", "&Next Case", partial(desk.step_case, 1), ["]"], has_both)
    yield OnCanvas("case:back", "Pre&vious Case", partial(desk.step_case, -1), ["["], has_both)
    yield Command("case:go", "Go to Case N&umber…", studies.go_to_case, enabled=has_both)
    yield Command(
        "case:include",
        "Include Case in &Files and Exports",
        partial(session.edit, "Include Case", release_case),
        enabled=lambda: session.model.has_case,
    )
    yield Command("go_data", "Go to &Data Tab", show, ["Ctrl+6"])
