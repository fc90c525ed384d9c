"""Synthetic patients with planted markers, and a search of exported bytes for them."""

import csv
import gzip
import io
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

from pypdf import PdfReader
from PySide6.QtGui import QImage

import bneditor
from bneditor.model.lesson import Panel, Step

with (Path(__file__).parent / "faults" / "patients.csv").open(encoding="utf-8") as _file:
    ROWS = list(csv.DictReader(_file))
SOURCE = "zqxsource.csv"
CASE_AGE = 61.4375  # of the first row alone
MARKERS = ("zqxsource", "Zqxcolumn", "zqxstate", "HIV", str(CASE_AGE))
POSTCODES = sorted({row["Postcode"] for row in ROWS})


def write_patients(directory, name=SOURCE, rows=ROWS):
    directory.mkdir(exist_ok=True)
    with (directory / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["Age", "Postcode", "Smoker", "HIV", "Zqxcolumn"])
        for index, row in enumerate(rows):
            age = row["Age"] if index else CASE_AGE
            marker = "zqxstate" if index % 50 == 0 else "other"
            writer.writerow([age, row["Postcode"], row["Smoker"], row["HIV"], marker])
    return directory / name


def count_rows(*names):
    return Counter(tuple(row[name] for name in names) for row in ROWS)


def create_counts_step(model, x, y, *split, **fields):
    focus, against, *along = model.network.ids([x, y, *split])
    return Step(focus=focus, against=(against,), along=tuple(along), panel=Panel.COUNTS, **fields)


def create_lesson(path):
    """Return a learned model with the rows of `path`, a counts step and a graph test step."""
    builder = bneditor.Builder("Smoking").add("Postcode", POSTCODES, position=(0, 0))
    builder.add("Smoker", ["yes", "no"], position=(280, 0))
    builder.add("Age", parents=["Smoker", "Postcode"], gaussian={"sd": 1}, position=(140, 220))
    with warnings.catch_warnings(action="ignore", category=bneditor.ConversionWarning):
        data = bneditor.read_data(path)
        model = bneditor.learn_tables(builder.build(), data).model
    lesson = (create_counts_step(model, "Smoker", "Postcode"), Step(panel=Panel.FIT))
    return replace(model, data=data, lesson=lesson)


def extract_text(content):
    """Return all text that `content` holds, compressed or as metadata."""
    if content.startswith(b"\x1f\x8b"):
        return extract_text(gzip.decompress(content))
    parts = [content.decode(errors="replace")]
    if content.startswith(b"%PDF"):
        reader = PdfReader(io.BytesIO(content))
        parts += [page.extract_text().replace("\t", " ") for page in reader.pages]
        parts += map(str, reader.metadata.values())
        objects = (reader.get_object(number) for number in reader.xref[0])
        parts += [
            item.get_data().decode("latin-1") for item in objects if hasattr(item, "get_data")
        ]
    elif content.startswith(b"\x89PNG"):
        image = QImage.fromData(content)
        parts += map(image.text, image.textKeys())
    return "\n".join(parts)


def find_markers(content):
    """Return the markers in `content`. HIV is short enough to occur by chance in binary data."""
    text = extract_text(content)
    is_binary = content.startswith((b"%PDF", b"\x89PNG"))
    return {marker for marker in MARKERS if marker in text and not (is_binary and marker == "HIV")}
