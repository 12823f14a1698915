"""A report as one HTML file, with its pictures inside."""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay
from tabulate import tabulate

from handcue.inference.geometry import Image
from handcue.inference.io.files import write_atomically
from handcue.inference.io.media import encode_picture


@dataclass(frozen=True)
class Table:
    """Floats are shares, and are shown as percentages."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def formatted(self, style: str = "github") -> str:
        cells = [[f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row] for row in self.rows]
        return tabulate(cells, self.header, style, disable_numparse=True)


@dataclass(frozen=True)
class Thumbnail:
    jpeg: bytes
    caption: str
    detail: str


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""
    table: Table | None = None
    pictures: Sequence[bytes] = field(default_factory=list)  # PNG
    thumbnails: Sequence[Thumbnail] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(
            filter(None, (f"{self.heading}. {self.text}".strip(), self.table.formatted() if self.table else ""))
        )


def sheet(tiles: Sequence[Image], columns: int) -> bytes:
    padded = [*tiles, *[np.zeros_like(tiles[0])] * (-len(tiles) % columns)]
    rows = [np.hstack(padded[start : start + columns]) for start in range(0, len(padded), columns)]
    return encode_picture(np.vstack(rows))


def png(figure: Figure) -> bytes:
    figure.savefig(buffer := io.BytesIO(), format="png")
    return buffer.getvalue()


def confusion(true: Sequence[str], predicted: Sequence[str], title: str) -> Figure:
    labels, counts = sorted({*true, *predicted}), Counter(zip(true, predicted, strict=True))
    matrix, side = np.array([[counts[row, column] for column in labels] for row in labels]), 2.5 + 0.42 * len(labels)
    figure = Figure(figsize=(side, side), layout="constrained")
    axes = figure.subplots()
    display = ConfusionMatrixDisplay(matrix, display_labels=labels)
    display.plot(ax=axes, colorbar=False, xticks_rotation="vertical", cmap="Blues")
    axes.set_title(title)
    return figure


def write(path: Path, title: str, sections: Sequence[Section]) -> str:
    """Returns its text and tables, for the terminal."""
    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    page = template.render(title=title, sections=sections, base64=lambda data: base64.b64encode(data).decode())
    write_atomically(path, page.encode(errors="replace"))
    return "\n\n".join([*map(str, sections), f"Report: {path}"])
