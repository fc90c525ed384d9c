"""The program's version, and the files that ship with it."""

from pathlib import Path

VERSION = "0.2.0"

_PACKAGE = Path(__file__).parent
# A wheel carries the resources inside the package; a checkout keeps them beside it.
RESOURCES = _PACKAGE / "_resources"
MANUAL = RESOURCES / "docs"
if not RESOURCES.is_dir():
    RESOURCES = _PACKAGE.parent / "resources"
    MANUAL = _PACKAGE.parent / "docs"

MANUAL_PAGES = {
    "editing": "Editing",
    "reasoning": "Reasoning",
    "node-kinds": "Kinds of node",
    "teaching": "Teaching",
    "sharing": "Sharing",
    "data": "Data",
    "files": "Files",
    "other-programs": "Other programs' files",
    "command-line-and-python": "Command line and Python",
    "installing": "Installing",
    "performance": "Performance",
    "architecture": "Architecture",
}


def _shelf(folder: str, stems: dict[str, str]) -> dict[str, Path]:
    return {title: RESOURCES / folder / f"{stem}.json" for title, stem in stems.items()}


EXAMPLES = _shelf(
    "examples",
    {
        "Burglar alarm": "burglary",
        "Asia": "asia",
        "Sprinkler": "sprinkler",
        "Student": "student",
        "Monty Hall": "monty-hall",
        "Fever": "fever",
    },
)
TOUR = "A two-minute tour"
LESSONS = _shelf(
    "lessons",
    {
        TOUR: "tour",
        "Seaside and hips": "seaside",
        "Three building blocks": "building-blocks",
        "Equivalent graphs": "equivalent-graphs",
        "Cascade": "cascade",
        "Common parent": "common-parent",
        "A fork's child does not block": "forks-child",
        "Explaining away": "explaining-away",
        "Two coins and their sum": "two-coins",
        "The Markov blanket": "markov-blanket",
        "Naive Bayes": "naive-bayes",
        "The dentist": "dentist",
        "Reading a table": "reading-a-table",
        "The burglar alarm": "burglar-alarm",
        "Seeing and doing": "seeing-and-doing",
        "Continuous variables": "continuous",
        "Half-truths": "half-truths",
    },
)
