"""What an XDSL file says of how GeNIe shows the network."""

from collections.abc import Sequence

from bneditor.errors import listing
from bneditor.formats.foreign.importer import Caption, Importer
from bneditor.formats.foreign.markup import Element
from bneditor.formats.foreign.text import point

OUR_APP = "bneditor"


def prose(genie: Element, element: Element) -> str:
    """GeNIe writes a line break as a backslash and n. In our own files, those are just text."""
    return element.text if genie.get("app") == OUR_APP else element.text.replace("\\n", "\n")


def read_drawing(importer: Importer, genie: Element) -> None:
    """Titles and comments are kept with the positions, apart from the nodes."""
    sheets = [genie, *(each for each in genie.walk() if each.tag == "submodel")]
    if sheets[1:]:
        importer.remark("The submodels were set side by side.")
    for number, sheet in enumerate(sheets):
        for element in sheet.all("node"):
            if variable := importer.variables.get(element.get("id")):
                variable.title, variable.sheet = element.one("name").text, number
                variable.position = point(element.one("position").text)
                comment = prose(genie, element.one("comment")).strip()
                variable.description = f"{comment}\n{variable.description}"
        for box in sheet.all("textbox"):
            centre = point(box.one("position").text) or (0, 0)
            importer.captions.append(Caption(prose(genie, box.one("caption")), centre, number))


def tell_of_losses(importer: Importer, genie: Element, nodes: Sequence[Element]) -> None:
    """Every file has a colour and most have bar charts, so those alone are not worth a note."""
    drawn = [each for each in genie.walk() if each.tag == "node"]
    roles = any(node.get("diagtype") in ("target", "observation") for node in nodes) or any(
        state.get("fault") == "true" for node in nodes for state in node.all("state")
    )
    colours = {fill.get("color").lower() for node in drawn for fill in node.all("interior")}
    charts = any(chart.get("active") == "true" for node in drawn for chart in node.all("barchart"))
    lost = ["diagnosis roles (targets, observations and fault states)"] * roles
    lost += ["node colours"] * (len(colours) > 1)
    if lost:
        lost += ["bar-chart displays"] * charts
        importer.remark(f"GeNIe's {listing(lost)} are not kept, and will not be in an export.")
