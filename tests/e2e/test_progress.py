"""Long work shows that it goes on, even inside one SQL statement."""

import os
import pty
import re
import sqlite3
import time
from contextlib import closing

import pytest


@pytest.fixture
def endless_view(evcrawl):
    """A view whose first row never comes."""
    evcrawl.run("simulate", "--pages", 10)
    with closing(sqlite3.connect(evcrawl.folder / "crawl.db")) as db:
        db.execute(
            "CREATE VIEW waits AS WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up)"
            " SELECT n FROM up WHERE n < 0"
        )
    return ["export", "--table", "waits"]


def test_one_long_statement_shows_its_step_unless_quiet(endless_view, evcrawl):
    quiet = evcrawl.start(*endless_view, "--quiet")
    time.sleep(0.3)
    usual = evcrawl.start(*endless_view)
    usual.wait_until(lambda: " s)\n" in usual.stderr, "a tick")
    assert re.fullmatch(r"(sorting the rows( \([\d.]+ s\))?\n)+", usual.kill().stderr)
    assert quiet.is_alive() and quiet.kill().stderr == ""


def test_on_a_terminal_each_tick_replaces_the_last(endless_view, evcrawl):
    screen, terminal = pty.openpty()
    running = evcrawl.start(*endless_view, stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    while shown.count(b" s)") < 2:
        shown += os.read(screen, 1 << 16)
    running.kill()
    os.close(screen)
    assert b"\n" not in shown and shown.count(b"\r\x1b[Ksorting the rows") >= 2
