"""Public networks and reference answers, kept in a folder beside the checkout."""

from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
BNLEARN = SHARED / "corpus" / "bnlearn"


def bnlearn_names():
    return sorted(path.stem for path in BNLEARN.glob("*.bif"))
