"""The rules of src/README that a compiler cannot enforce."""

import re

import pytest

from harness.program import TOP

SRC = TOP / "src"
ROOMS = ["base", "web", "frontier", "graph", "store", "net", "crawl", "format", "run", "cli"]
SQL = re.compile(
    r"\bsqlite3_\w+|<sqlite3\.h>"
    r'|"\s*(SELECT |INSERT (OR \w+ )?INTO |UPDATE \w+ SET |DELETE FROM |PRAGMA |BEGIN\b|COMMIT\b'
    r"|(CREATE|DROP|ALTER) (TEMP |UNIQUE |VIRTUAL )?(TABLE|INDEX|VIEW|TRIGGER) )"
)


def c_files(room):
    return sorted((SRC / room).rglob("*.[ch]"))


def test_every_folder_is_a_room():
    assert {path.name for path in SRC.iterdir() if path.is_dir()} <= set(ROOMS)


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_includes_only_rooms_above_it(room):
    allowed = ROOMS[: ROOMS.index(room) + 1]
    strays = [
        f"{path.relative_to(SRC)} includes {header}"
        for path in c_files(room)
        for header in re.findall(r'^\s*#\s*include "(.+)"', path.read_text(), re.M)
        if header.split("/")[0] not in allowed or ".." in header
    ]
    assert strays == []


def test_sql_stays_in_the_store():
    rooms = {room for room in ROOMS for path in c_files(room) if SQL.search(path.read_text())}
    rooms |= {path.relative_to(SRC).parts[0] for path in SRC.rglob("*.sql")}
    assert rooms == {"store"}
