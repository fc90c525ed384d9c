"""Text meets WCAG AA against the pixels that are really behind it, and marks survive greyscale."""

import itertools
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QFontMetricsF, QImage
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.model.diagram import Layer
from bneditor.ui.kit.text import Type
from tests.driver import CTRL, SHIFT
from tests.networks import binary
from tests.wcag import AA, luminance, ratio

themes = pytest.mark.parametrize("theme", ["light", "dark"])


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def within(picture, rect):
    rect &= QRect(0, 0, picture.shape[1], picture.shape[0])
    return picture[rect.top() : rect.bottom() + 1, rect.left() : rect.right() + 1]


def painted_text(window):
    """Each line that the program paints itself, with its contrast."""
    lines = []

    def leave_out(type_, painter, x, middle, text, align=0):
        metrics = QFontMetricsF(painter.font())
        width = metrics.horizontalAdvance(text)
        ink = QRectF(
            x - align * width, middle - metrics.capHeight() / 2, width, metrics.capHeight()
        )
        on_window = painter.deviceTransform().mapRect(ink).toRect()
        if text.strip() and painter.opacity() == 1:
            lines.append((text, painter.pen().color().getRgb()[:3], on_window))

    areas = [w for w in window.findChildren(QWidget) if hasattr(w, "viewport") and w.isVisible()]
    for area in [each.viewport() for each in areas]:
        lines.clear()
        with patch.object(Type, "draw", leave_out):
            behind = luminance(pixels(area))
        for text, color, rect in lines:
            if (under := within(behind, rect)).size > 0.6 * rect.width() * rect.height():
                # A tick may cross it, or a line strike it out.
                yield text, np.quantile(ratio(under, luminance(color)), 0.3)


def widget_text(window):
    picture = luminance(pixels(window))
    for widget in (*window.findChildren(QLabel), *window.findChildren(QAbstractButton)):
        if widget.isVisible() and widget.isEnabled() and len(widget.text()) > 2:
            rect = QRect(widget.mapTo(window, QPoint()), widget.size()).adjusted(2, 2, -2, -2)
            if (part := within(picture, rect)).size:
                yield widget.text(), ratio(part, np.median(part)).max()


def faint(window):
    found = [*painted_text(window), *widget_text(window)]
    assert len(found) > 5
    return {(text, round(float(contrast), 2)) for text, contrast in found if contrast < AA}


@themes
def test_the_editors_text(ui, theme, tmp_path):
    ui.command(f"theme {theme}")
    poor = faint(ui.window)
    bneditor.save(bneditor.load(EXAMPLES["Asia"]), path := tmp_path / "asia.json")
    ui.open(path)
    ui.click(ui.state("Smoker", "yes"), CTRL)
    ui.click(ui.state("Abnormal X-ray", "yes"), SHIFT)
    ui.click(ui.state("TB or cancer", "no"))
    path.unlink()
    ui.window.filing.watch.look()
    for command in ("live tab", "table tab", "explain paths", "look circles", "go to data"):
        ui.command(command)
        poor |= faint(ui.window)
    ui.command("look cards")
    ui.keys("Ctrl+2")
    ui.click(ui.state("Tuberculosis", "yes"))
    assert ui.session.beliefs.conflict
    ui.double_click(ui.name("Tuberculosis"))
    ui.type("0.5\n0.6\n")
    assert not poor | faint(ui.window)


@themes
@pytest.mark.parametrize("title", ["Explaining away", "Seaside and hips", "Continuous variables"])
def test_a_lessons_text_in_the_editor_and_on_the_projector(ui, theme, title):
    ui.command(f"theme {theme}")
    ui.show(bneditor.load(LESSONS[title]))
    poor = set()
    for _ in ui.model.lesson:
        ui.keys("PgDown", "PgDown")
        poor |= faint(ui.window)
    stage = ui.present()
    for _ in stage.play():
        poor |= {each for each in painted_text(stage.window) if each[1] < AA}
    assert not poor


@themes
@pytest.mark.parametrize("look", ["cards", "circles"])
def test_every_two_highlights_differ_without_colour(ui, theme, look):
    """The same node in each standing, with no bars, so that only the highlight can differ."""
    ui.command(f"theme {theme}")
    ui.show(binary("X=.5; Near|X=.5,.5; Far|Near=.5,.5; Apart=.5"))
    ui.command(f"look {look}")
    ui.session.toggle_layer(Layer.BARS)
    ui.canvas.look_at(ui.item("X").pos(), 1)
    looks = {}
    for standing in ("X", "Near", "Far", "Apart", "observed"):
        if standing == "observed":
            ui.click(ui.state("X", "T") if look == "cards" else ui.centre("X"))
        else:
            ui.session.selection.start_with(ui.id(standing))
            ui.session.changed.emit()
        ui.move(QPoint(5, 5))
        body = ui.item("X").sceneBoundingRect()
        grey = luminance(pixels(ui.canvas.viewport()))
        looks[standing] = within(grey, ui.canvas.mapFromScene(body).boundingRect())
    for one, other in itertools.combinations(looks, 2):
        assert (ratio(looks[one], looks[other]) >= 3).sum() > 60, (one, other)
