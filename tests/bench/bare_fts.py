"""The peer of search: SQLite's FTS5 as it comes, over the pages of crawl.db."""

from __future__ import annotations

from .context import Bench
from .measure import Sample

FILE = "bare.db"

# These two store the text, as FTS5 does by default and as snippets need.
WITH_TITLES = """
    CREATE VIRTUAL TABLE bare USING fts5(url UNINDEXED, title, text);
    INSERT INTO bare SELECT url, title, text FROM crawl.pages JOIN crawl.page_text USING (id);
"""

WITH_COPY = """
    CREATE VIRTUAL TABLE bare USING fts5(text);
    INSERT INTO bare (rowid, text) SELECT id, text FROM crawl.page_text;
"""

# The least that indexing the text can cost: it is not stored.
TEXT_ALONE = """
    CREATE VIRTUAL TABLE bare USING fts5(text, content = '');
    INSERT INTO bare (rowid, text) SELECT id, text FROM crawl.page_text;
"""


def build(bench: Bench, script: str) -> Sample:
    (bench.folder / FILE).unlink(missing_ok=True)
    return bench.measure(["sqlite3", FILE, "ATTACH 'crawl.db' AS crawl", script])


def expression(query: str) -> str:
    """Every piece is quoted, or most punctuation would be a syntax error."""
    pieces = query.split('"')
    phrases = [*pieces[1::2], *(word for piece in pieces[::2] for word in piece.split())]
    return " ".join(f'"{phrase}"' for phrase in phrases)
