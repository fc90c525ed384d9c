"""What the status line says about the thing under the pointer."""

from bneditor.model.snapshot import Model
from bneditor.ui.canvas.hits import ArrowHit, HandleHit, Hit, NodeHit, NoteHit
from bneditor.ui.canvas.shapes import Part

HANDLE = "Drag to another node to draw an arrow, or to empty canvas for a new child"
_MODIFIERS = " · Shift-click rules it out · Ctrl-click sets it (do)"


def for_hit(model: Model, hit: Hit) -> str:
    match hit:
        case HandleHit():
            return HANDLE
        case ArrowHit():
            return "Drag an end to move it · click to select, then R reverses and Del deletes"
        case NoteHit():
            return "Double-click to edit the note · drag to move it"
        case NodeHit(_, (Part.NAME, _)):
            return "Click to focus · double-click to edit the table · F2 renames · drag to move"
        case NodeHit(_, (Part.UNLABELLED, _)):
            return "Click to select the node and list its states · drag to move"
        case NodeHit(_, (Part.CURVE, _)):
            return "Click or drag to observe · with Ctrl, set it (do) · click the mark to retract"
        case NodeHit(_, (Part.VALUE, _)):
            return "Click to type a value to observe · Ctrl-click to type one to set (do)"
        case NodeHit(node, (_, state)):
            finding = model.evidence.get(node)
            if finding and (state is None or state == finding.state):
                return "Click to retract this finding"
            found = model.network[node]
            which = "" if state is None else f" = {found.states[state]}"
            return f"Click to observe {found.name}{which}" + _MODIFIERS * bool(which)
    return ""
