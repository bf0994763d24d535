"""The rules of src/README that a compiler cannot enforce."""

import re
from collections import defaultdict

import networkx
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


CRAWL = SRC / "crawl"
CORE = [*CRAWL.glob("crawl.[ch]"), *CRAWL.glob("parts/*.[ch]"), *CRAWL.glob("pipeline/*.[ch]")]


def code_of(path):
    return re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)


def included_modules():
    """For each module of crawl/, a .c file with its header, the others that it includes."""
    graph = defaultdict(set)
    for path in CRAWL.rglob("*.[ch]"):
        module = str(path.relative_to(CRAWL).with_suffix(""))
        graph[module] |= set(re.findall(r'#include "crawl/(.+)\.h"', path.read_text()))
    return graph


def test_no_circle_of_includes_in_the_crawl_holds_more_than_three_modules():
    graph = networkx.DiGraph(included_modules())
    assert graph.has_edge("pipeline/links", "pipeline/admit")
    circles = networkx.strongly_connected_components(graph)
    assert [sorted(circle) for circle in circles if len(circle) > 3] == []


def test_parts_do_not_call_back_into_the_pipeline():
    parts = [*CRAWL.glob("parts/*.[ch]"), *CRAWL.glob("traps/*.[ch]")]
    assert len(parts) > 10
    assert [path.name for path in parts if re.search(r"pipeline/|crawl->", code_of(path))] == []


def test_the_core_names_no_feature():
    feature = re.compile(r"cluster|recrawl|websub|subscription|archive|warc", re.I)
    named = [
        f"{path.name}: {line.strip()}"
        for path in CORE
        for line in code_of(path).splitlines()
        if feature.search(line) and not line.startswith('#include "store/')
    ]
    assert len(CORE) > 20 and named == []
