"""Tables in Markdown and CSV, and plots in one style."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sumcomp.evaluation.bootstrap import Estimate
from sumcomp.rendering.markdown import escaped

Row = Mapping[str, Any]

# Okabe and Ito's colours; with the markers, lines can be told apart without colour.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_MARKERS = ["o", "s", "^", "D", "v", "P", "X"]
_STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "lines.markersize": 4,
    "text.parse_math": False,
}


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, Estimate):
        return f"{value.value:.{digits}f} ({value.low:.{digits}f} to {value.high:.{digits}f})"
    if isinstance(value, float):
        return f"{value:.{digits}f}"
    if isinstance(value, int):
        return str(value)
    return "" if value is None else escaped(str(value))


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))


def markdown_table(rows: Sequence[Row], digits: int = 3) -> str:
    columns = _columns(rows)
    lines: list[list[Any]] = [columns, *([row.get(column) for column in columns] for row in rows)]
    cells = [[_cell(value, digits) for value in line] for line in lines]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in cells)


def _flattened(row: Row) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for column, value in row.items():
        if isinstance(value, Estimate):
            flat.update(zip((column, f"{column} low", f"{column} high"), value, strict=True))
        elif isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            flat[column] = "'" + value  # a spreadsheet would run it as a formula
        else:
            flat[column] = value
    return flat


def write_table(
    folder: Path, name: str, rows: Sequence[Row], digits: int = 3, note: str = ""
) -> None:
    """Write NAME.md and NAME.csv, and print the first. Cells are text, numbers or `Estimate`s."""
    text = markdown_table(rows, digits) + (f"\n{_cell(note, digits)}\n" if note else "")
    (folder / f"{name}.md").write_text(text, "utf-8")
    flat = [_flattened(row) for row in rows]
    with open(folder / f"{name}.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _columns(flat))
        writer.writeheader()
        writer.writerows(flat)
    print(text)


@contextmanager
def plot(path: Path, title: str, panels: int = 1, width: float = 4.0) -> Iterator[list[Any]]:
    """Axes in a row. On leaving, the first one's labels become a legend and the file is saved."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    style: Any = {**_STYLE, "axes.prop_cycle": cycler(color=_COLOURS, marker=_MARKERS)}
    with matplotlib.rc_context(style):
        figure = Figure((max(6.0, width * panels), 4.0), layout="constrained")
        axes = list(figure.subplots(1, panels, squeeze=False)[0])
        figure.suptitle(title)
        yield axes
        handles, labels = axes[0].get_legend_handles_labels()
        if labels:
            columns = min(len(labels), 2 * panels + 1)
            figure.legend(handles, labels, loc="outside lower center", ncols=columns)
        figure.savefig(path, dpi=110)


def draw_bars(axes: Any, estimates: Mapping[str, Estimate], digits: int = 3) -> None:
    """One bar for each name, with its interval and its value."""
    for place, (name, (value, low, high)) in enumerate(estimates.items()):
        errors = [[max(0, value - low)], [max(0, high - value)]]
        bar = axes.bar(place, value, yerr=errors, capsize=3, label=name)
        axes.bar_label(bar, fmt=f"%.{digits}f", padding=2)
    axes.set_xticks([])
    axes.margins(y=0.1)
