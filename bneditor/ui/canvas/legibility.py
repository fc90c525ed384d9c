"""Which state labels a node shows. The painters and the hit test both follow these rules."""

from bneditor.ui.canvas.faces import Face, Style, Touch
from bneditor.ui.canvas.shapes import Card, Part, Shape, Spot
from bneditor.ui.kit.text import Lettering

TEXT_ZOOM = 0.46  # below this, a card keeps its name and bars
ROWS_ZOOM = 0.2  # below this, it is a block of colour


def is_text_legible(zoom: float, fonts: Lettering) -> bool:
    """Return whether state labels, numbers and axis labels are painted at `zoom`."""
    return zoom >= TEXT_ZOOM * (0.7 if fonts.large else 1)


def are_chips_shown(face: Face, style: Style) -> bool:
    """Return whether a circle shows its finding. A projected graph without bars does not."""
    return face.observed is not None and (style.bars or not style.lettering.large)


def fit_histogram_label(card: Card, face: Face, style: Style, state: int) -> str:
    """Return the name of `state`, elided to fit beside its probability under the histogram."""
    body, texts = style.lettering.body, face.format_values(style.notation)
    number_width = body.width(texts[state]) if texts else 0
    return body.elide(face.states[state], round(card.chart.width() - number_width - 24))


def fit_row_label(card: Card, face: Face, touch: Touch, style: Style, state: int) -> str:
    """Return a row's label. Under the pointer, a name that is elided may take the bar's width."""
    name, max_width = face.states[state], card.bars[state].right() - card.left
    is_expanded = touch.state == state and not style.lettering.large
    if is_expanded and style.lettering.body.width(name) <= max_width:
        return name
    return card.labels[state]


def restrict_to_legible(
    spot: Spot, shape: Shape, face: Face, touch: Touch, style: Style, zoom: float
) -> Spot | None:
    """Return what a click on `spot` may do, given what is painted there.

    A state whose whole name is not painted becomes `Part.UNLABELLED`, a curve without its axis
    labels becomes `Part.NAME`, and a chip that is not painted becomes None.
    """
    if spot.part is Part.NAME:
        return spot
    if not is_text_legible(zoom, style.lettering):
        return Spot(Part.UNLABELLED if face.states else Part.NAME)
    is_chip = not isinstance(shape, Card) and spot.part in (Part.STATE, Part.MORE_STATES)
    if is_chip and not are_chips_shown(face, style):
        return None
    if (state := spot.state) is None or state == face.observed:  # a click there retracts
        return spot
    if isinstance(shape, Card) and shape.histogram:  # only the hovered column is labelled
        label = fit_histogram_label(shape, face, style, state) if touch.state == state else None
    elif isinstance(shape, Card):
        label = fit_row_label(shape, face, touch, style, state)
    else:
        label = shape.labels[state]
    return spot if label == face.states[state] else Spot(Part.UNLABELLED, state)
