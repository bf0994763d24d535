"""A damaged database makes no command crash or hang. $EVCRAWL_FAULT_ROUNDS tries more cases."""

import os
import random
import sqlite3
from contextlib import closing, suppress

import pytest
from fault_rig import ROUNDS, copy_database, execute, last_line, readers, serve_orchard

from harness.browser import Served

PAGE_SIZE = 8192
ODD_VALUES = ["NULL", "-1", "0", "3", "4000", "268435455", "4294967295", "9223372036854775807"]
ODD_VALUES += ["-9223372036854775808", "9e999", "''", "'x'", "x'ff00fe'", "'[1,'", "'http://'"]
ODD_VALUES += ["'[128, 999999999999999999999, 99999, -5, {}]'"]


@pytest.fixture
def commands(web, evcrawl):
    """Leaves a crawl in sound.db: unfinished, recrawled, analysed and indexed."""
    site = serve_orchard(web, pages=12)
    evcrawl.crawl(site.url(), "--text", "--max-pages", 10, plain=True)
    for command in (["recrawl", "--all"], ["analyze"], ["search", "apple"]):
        evcrawl.run(*command, plain=True)
    evcrawl.db.path.rename(evcrawl.folder / "sound.db")
    again = ["--max-pages", 20, "--delay", 0, "--ip-delay", 0, "--max-time", 1, "--allow-private"]
    return [
        *readers(site),
        ["merge", "-o", "merged.db", "sound.db", "crawl.db"],
        ["crawl", *again],
        ["recrawl", "--all", *again],
    ]


def cut_short(path, rng):
    os.truncate(path, rng.randrange(100, path.stat().st_size))


def spoil_pages(path, rng):
    """All but the first, which says that the file is ours."""
    with path.open("r+b") as file:
        file.seek(PAGE_SIZE)
        file.write(rng.randbytes(path.stat().st_size - PAGE_SIZE))


def flip_bits(path, rng):
    """Past the schema, and not in the zeros of unused space."""
    data = bytearray(path.read_bytes())
    with closing(sqlite3.connect(path)) as db:
        pages = db.execute("SELECT pageno FROM dbstat WHERE name != 'sqlite_schema'").fetchall()
    starts = [(number - 1) * PAGE_SIZE for (number,) in pages]
    used = [at for start in starts for at in range(start + 8, start + PAGE_SIZE) if data[at]]
    for at in rng.sample(used, 30):
        data[at] ^= 1 << rng.randrange(8)
    path.write_bytes(data)


def filled_tables(db):
    names = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage")
    return [name for (name,) in names.fetchall() if db.execute(f"SELECT 1 FROM {name}").fetchone()]


def drop_rows(path, rng):
    with closing(sqlite3.connect(path)) as db, db:
        db.create_function("chance", 0, rng.random)
        for table in rng.sample(filled_tables(db), 4):
            db.execute(f"DELETE FROM {table} WHERE chance() < ?", [rng.choice([0.3, 1])])


def overwrite(path, changes):
    """Bits that flip heed no constraint, so NOT NULL is lifted for the while."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        schema = db.execute("SELECT sql, name FROM sqlite_schema WHERE type = 'table'").fetchall()
        set_schema(db, [(sql.replace(" NOT NULL", ""), name) for sql, name in schema])
        for statement in changes(db):
            print(statement)
            with suppress(sqlite3.IntegrityError):
                db.execute(statement)
        set_schema(db, schema)


def spoil_values(path, rng):
    def changes(db):
        db.create_function("chance", 0, rng.random)
        columns = [
            (table, column[1])
            for table in filled_tables(db)
            for column in db.execute(f"PRAGMA table_info({table})").fetchall()
        ]
        for table, column in rng.sample(columns, 6):
            value = rng.choice(ODD_VALUES)
            yield f"UPDATE OR IGNORE {table} SET {column} = {value} WHERE chance() < 0.4"

    overwrite(path, changes)


def set_schema(db, tables):
    db.execute("PRAGMA writable_schema = ON")
    db.executemany("UPDATE sqlite_schema SET sql = ? WHERE name = ?", tables)
    db.execute("PRAGMA writable_schema = RESET")


def run_on(evcrawl, damaged, command):
    copy_database(damaged, evcrawl.db.path)
    result = evcrawl.run(*command, status=None, timeout=30)
    assert result.status in (0, 1, 2), f"{command}: {result.stderr}"
    assert result.status == 0 or result.stderr or command[0] == "why", command
    assert not [path for path in evcrawl.folder.iterdir() if path.name.startswith(".evcrawl")]
    return result


def try_all(evcrawl, commands, damaged):
    for command in commands:
        run_on(evcrawl, damaged, command)
    if run_on(evcrawl, damaged, ["status"]).status == 0:
        with closing(Served(evcrawl)) as served:
            served.get("/api/progress")
            served.get("/api/page", url=commands[1][1])
            served.get("/api/search", q="apple")


@pytest.fixture
def damaged(evcrawl, commands):
    copy_database(evcrawl.folder / "sound.db", evcrawl.folder / "damaged.db")
    return evcrawl.folder / "damaged.db"


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize("damage", [flip_bits, drop_rows, spoil_values])
def test_wrong_rows_end_in_a_result_or_a_message(evcrawl, commands, damaged, damage, seed):
    damage(damaged, random.Random(seed))
    try_all(evcrawl, commands, damaged)


KNOWN_DAMAGE = {
    "no settings": ["setting SET name = NULL", "setting SET value = NULL"],
    "no texts": [
        "url SET url = NULL WHERE id % 2",
        "anchor SET anchor = NULL, rel = NULL",
        "page_text SET text = NULL",
        "robots SET rules = NULL",
    ],
    "bad links": [f"link_list SET links = {ODD_VALUES[-1]} WHERE id % 2"],
}


@pytest.mark.parametrize("kind", KNOWN_DAMAGE)
def test_values_that_cannot_be(evcrawl, commands, damaged, kind):
    overwrite(damaged, lambda _db: [f"UPDATE {change}" for change in KNOWN_DAMAGE[kind]])
    try_all(evcrawl, commands, damaged)


def test_merge_refuses_a_huge_id_at_once(evcrawl, damaged):
    execute(damaged, "UPDATE url SET id = 268435455 WHERE id = 5")
    result = evcrawl.run("merge", "-o", "all.db", "damaged.db", status=1)
    assert "damaged.db is damaged" in last_line(result)


def drop_tables(path, _rng):
    execute(path, "DROP TABLE url; DROP TABLE tally")


@pytest.mark.parametrize("damage", [cut_short, spoil_pages, drop_tables])
def test_a_broken_file_is_called_damaged(evcrawl, commands, damaged, damage):
    damage(damaged, random.Random(1))
    for command in commands:
        result = run_on(evcrawl, damaged, command)
        assert result.status == 1 and "crawl.db is damaged" in last_line(result), command


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda path: path.write_text("Notes.\n"), "crawl.db is not an evcrawl database"),
        (lambda path: path.touch(), "crawl.db holds no crawl yet"),
        (lambda path: path.mkdir(), "crawl.db: Is a directory"),
        (os.mkfifo, "crawl.db: it is no ordinary file"),
    ],
    ids=["text", "empty", "folder", "pipe"],
)
def test_what_is_no_database_is_named(evcrawl, commands, make, cause):
    make(evcrawl.db.path)
    for command in [*commands, ["serve", "--listen", "127.0.0.1:0"]]:
        result = evcrawl.run(*command, status=None, timeout=30, plain=True)
        # With no seed to begin one, a crawl goes no further than the file's size.
        is_empty = command[0].endswith("crawl") and "holds no crawl yet" in last_line(result)
        assert result.status in (1, 2) and (cause in last_line(result) or is_empty), command
    assert {path.name for path in evcrawl.folder.iterdir()} == {"crawl.db", "sound.db"}
