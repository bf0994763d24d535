"""The public views of a database, read as any SQLite client would."""

from __future__ import annotations

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Row = SimpleNamespace


class Views:
    """Each call opens the file afresh, read-only, so it sees a running crawl's latest commit."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True, timeout=30))

    def query(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        with self._connect() as connection:
            return connection.execute(sql, parameters).fetchall()

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        """Rows with their columns as attributes."""
        with self._connect() as connection:
            cursor = connection.execute(sql, parameters)
            names = [column[0] for column in cursor.description]
            return [Row(**dict(zip(names, values))) for values in cursor]

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.query(sql, *parameters)]

    def value(self, sql: str, *parameters: Any) -> Any:
        (value,) = self.column(sql, *parameters)
        return value

    def pages(self) -> dict[str, Row]:
        return {row.url: row for row in self.rows("SELECT * FROM pages")}

    def page(self, url: str) -> Row:
        rows = self.rows("SELECT * FROM pages WHERE url = ?", url)
        assert rows, f"{url} is not among {self.column('SELECT url FROM pages LIMIT 30')}"
        return rows[0]

    def outcome(self, url: str) -> tuple[str, int | str | None]:
        """The state, then the reason if there is one and else the status."""
        page = self.page(url)
        return page.state, page.reason or page.status

    def urls(self, where: str = "1", *parameters: Any) -> set[str]:
        return set(self.column(f"SELECT url FROM pages WHERE {where}", *parameters))

    def links(self, source: str) -> list[Row]:
        return self.rows("SELECT * FROM links WHERE source = ? ORDER BY ordinal", source)

    def targets(self, source: str) -> list[str]:
        return [link.target for link in self.links(source)]

    def snapshot(self) -> set[tuple[Any, ...]]:
        """Everything that two crawls of one site must agree on, as rows with their counts."""
        pages = "url, state, reason, status, depth, content_type, size, title, noindex, in_sitemap"
        rows = self.query(f"SELECT {pages}, duplicate_of FROM pages")
        links = "source, target, ordinal, kind, anchor, rel, nofollow, region"
        rows += self.query(f"SELECT {links} FROM links")
        rows += self.query("SELECT host, pages, queued FROM hosts")
        return set(Counter(rows).items())

    def host(self, name: str) -> Row:
        (row,) = self.rows("SELECT * FROM hosts WHERE host = ?", name)
        return row
