"""Printing the figures."""

from typing import Mapping

from .measure import Sample


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def print_samples(samples: Mapping[str, Sample]) -> None:
    """A row for each; a column that a sample lacks stays empty."""
    extra = list(dict.fromkeys(key for sample in samples.values() for key in sample.extra))
    rows = [["", "CPU s", "wall s", "peak MB", *extra]]
    for name, sample in samples.items():
        cells = [number(sample.extra[key]) if key in sample.extra else "" for key in extra]
        rows.append([name, *map(number, (sample.cpu, sample.wall, sample.megabytes)), *cells])
    print_rows(rows)


def print_rows(rows: list[list[str]]) -> None:
    """The first column holds names, and the others figures."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *cells in rows:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:]))
        print(name.ljust(widths[0]), *padded, sep="  ", flush=True)
