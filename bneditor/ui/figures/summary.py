"""The reduced side panel of the projector and of slides."""

from collections.abc import Callable, Collection, Mapping

from bneditor.teaching.report import Action, Button, Marks, Observe, Report, Text, Tone
from bneditor.ui.figures.layout import PANEL_FONTS
from bneditor.ui.panels.explain.blocks import BlockWriter
from bneditor.ui.panels.sheet.view import Section
from bneditor.ui.panels.situation import SituationWriter
from bneditor.ui.state.session import Session


def ignore(_: object) -> None:
    """On paper nothing can be clicked."""


def situation(
    session: Session,
    width: float,
    expanded: Collection[str] = (),
    toggle: Callable[[str], None] = ignore,
    remarks: Mapping[str, str] | None = None,
) -> Section:
    writer = SituationWriter(session, round(width) - 8, expanded, toggle, PANEL_FONTS)
    writer.space(-8)
    writer.evidence()
    if session.relations and session.layers:
        writer.focus(session.relations, remarks or {})
    return writer.finish()


def explanation(
    session: Session,
    width: float,
    report: Report,
    act: Callable[[Action], None] | None = None,
    pin: Callable[[Marks], None] = ignore,
) -> Section:
    """Without hints and glosses, and with only those buttons that observe and can be pressed."""
    writer = BlockWriter(session, round(width) - 8, act or ignore, pin, PANEL_FONTS)
    writer.space(4)
    for block in report.blocks:
        dead = isinstance(block, Button) and not (act and isinstance(block.action, Observe))
        if not dead and not (isinstance(block, Text) and block.tone in (Tone.HINT, Tone.GLOSS)):
            writer.block(block)
    return writer.finish()
