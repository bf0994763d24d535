"""The Python and SQLite manuals, against wget2."""

from pathlib import Path

from ..context import Bench
from ..crawlers import race_on_site

MANUALS = {"Python": "/usr/share/doc/python3.11/html", "SQLite": "/usr/share/doc/sqlite3"}


def run(bench: Bench) -> None:
    for name, root in MANUALS.items():
        print(name)
        race_on_site(bench, Path(root), target=1)
