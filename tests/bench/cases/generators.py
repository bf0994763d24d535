"""Manuals made by other generators, which evcrawl was not tuned on, against wget2."""

from pathlib import Path

from ..context import Bench
from ..crawlers import race_on_site

MANUALS = {
    "Apache httpd (XSLT)": "/usr/share/doc/apache2-doc/manual",
    "cppreference (MediaWiki)": "/usr/share/cppreference/doc/html/en",
    "PostgreSQL (DocBook)": "/usr/share/doc/postgresql-doc-15/html",
    "Racket (Scribble)": "/usr/share/doc/racket",
    "Rust (rustdoc, mdBook)": "/usr/share/doc/rust-doc/html",
}


def run(bench: Bench) -> None:
    for name, root in MANUALS.items():
        print(name)
        race_on_site(bench, Path(root), target=0.5)
