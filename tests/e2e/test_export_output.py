"""Where `export` writes, what it refuses, and what it leaves behind."""

import gzip
import os
import pty
import signal
import socket
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from harness import hang


@pytest.fixture
def graph(evcrawl):
    """The CSV of crawl.db, which is larger than a pipe or the program's buffer."""
    evcrawl.run("simulate", "--pages", 5000)
    written = evcrawl.run("export").output
    assert len(written) > 400_000
    return written


def files(evcrawl):
    return {path.name for path in evcrawl.folder.iterdir() if not path.name.startswith("crawl.db")}


@pytest.mark.parametrize("name", ["links.XLSX", "links.csv.zip", "links.parquet.gz"])
def test_no_csv_under_the_name_of_another_format(evcrawl, name):
    evcrawl.run("simulate", "--pages", 10)
    assert "end the name in .csv" in evcrawl.run("export", "-o", name, status=2).stderr
    assert files(evcrawl) == set()
    evcrawl.run("export", "-o", name, "--format", "csv")
    assert files(evcrawl) == {name}


def test_gzip_goes_by_the_name_and_holds_no_date(graph, evcrawl):
    evcrawl.run("export", "-o", "graph.csv.gz")
    packed = (evcrawl.folder / "graph.csv.gz").read_bytes()
    assert gzip.decompress(packed) == graph and packed[4:8] == bytes(4)


def test_the_summary_names_the_graph_and_keeps_off_stdout(graph, evcrawl):
    result = evcrawl.run("export", "-o", "-")
    assert result.output == graph
    assert f"{len(graph.splitlines()) - 1:,} edges" in result.stderr
    assert "--level page --nodes fetched" in result.stderr
    assert evcrawl.run("export", "--quiet").stderr == ""


def test_a_file_keeps_its_permissions_and_its_links(graph, evcrawl):
    old = evcrawl.file("old.csv", "old")
    old.chmod(0o660)
    for target in ("old.csv", "absent.csv"):
        link = evcrawl.folder / f"to-{target}"
        link.symlink_to(target)
        evcrawl.run("export", "-o", link)
        assert link.is_symlink() and (evcrawl.folder / target).read_bytes() == graph
    assert stat.S_IMODE(old.stat().st_mode) == 0o660


@pytest.mark.parametrize("name", ["graph.csv", "graph.csv.gz", "graph.snap"])
def test_a_failed_write_leaves_the_old_file(graph, evcrawl, name):
    old = evcrawl.file(name, "old")
    # The edges of snap fit within this limit, and its node file does not.
    limit = 150_000 if name == "graph.snap" else 40_000
    result = evcrawl.run("export", "-o", name, under=["prlimit", f"--fsize={limit}"], status=1)
    assert "File too large" in result.stderr
    assert old.read_text() == "old" and files(evcrawl) == {name}


def test_a_full_device_is_an_error(graph, evcrawl):
    assert "No space left" in evcrawl.run("export", "-o", "/dev/full", status=1).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_old_file(graph, evcrawl, number):
    old = evcrawl.file("graph.csv", "old")
    # Nobody reads the pipe, so the export stops there with its edges written.
    running = evcrawl.start("export", "-o", old, "--node-file", "-", stdout=subprocess.PIPE)
    with running.process.stdout as pipe:
        assert pipe.read(2) == b"id" and len(files(evcrawl)) == 2
        running.process.send_signal(number)
        running.wait(-number)
    assert old.read_text() == "old" and files(evcrawl) == {"graph.csv"}


def test_a_closed_pipe_ends_it_quietly(graph, evcrawl):
    running = evcrawl.start("export", "--node-file", "nodes.csv", stdout=subprocess.PIPE)
    with running.process.stdout as pipe:
        assert pipe.readline() == b"source,target,weight\n"
    assert running.wait(-signal.SIGPIPE).stderr == "" and files(evcrawl) == set()


def test_dev_stdout_is_the_stream_that_the_shell_opened(graph, evcrawl):
    log = evcrawl.file("log", "before\n")
    with open(log, "ab") as stream:
        evcrawl.run("export", "-o", "/dev/stdout", stdout=stream)
    assert log.read_bytes() == b"before\n" + graph


def test_a_pipe_that_does_not_block_loses_nothing(graph, evcrawl):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    running = evcrawl.start("export", stdout=writing)
    os.close(writing)
    with open(reading, "rb") as pipe:
        assert pipe.read() == graph
    running.wait()


def test_crawled_text_cannot_drive_a_terminal(evcrawl):
    evcrawl.run("simulate", "--pages", 1)
    with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
        database.execute(
            "REPLACE INTO page_title (id, title) SELECT id, ? FROM response", ["a\x1b[2Jb\x9bc"]
        )
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stream:
        evcrawl.run("export", "--table", "pages", stdout=stream)
        shown.readline()
        assert b",a?[2Jb?c," in shown.readline()


def test_no_database_is_ever_overwritten(graph, evcrawl):
    evcrawl.run("simulate", "--pages", 10, "--db", "other.db")
    (evcrawl.folder / "soft.csv").symlink_to("crawl.db")
    (evcrawl.folder / "hard.csv").hardlink_to(evcrawl.db.path)
    for name in ["crawl.db", "./crawl.db-wal", "crawl.db-shm", "soft.csv", "hard.csv", "other.db"]:
        assert "is a database" in evcrawl.run("export", "-o", name, status=2).stderr
    assert "is a database" in evcrawl.run("export", "--node-file", "crawl.db", status=2).stderr
    with open(evcrawl.db.path, "ab") as stream:
        assert "is a database" in evcrawl.run("export", stdout=stream, status=2).stderr
    assert evcrawl.run("export").output == graph


def test_mistakes_get_one_line_that_names_them(evcrawl):
    assert "crawl.db does not exist" in evcrawl.run("export", "-o", "x.csv", status=1).stderr
    evcrawl.run("simulate", "--pages", 10)
    for options, status, words in [
        ("--format png", 2, "'png' is not one of csv|"),
        ("--table link", 2, "no view 'link'; choose from"),
        ("--table url", 2, "pages"),
        ("--table pages -o x.gexf", 2, "not gexf"),
        ("--table pages --level host", 2, "--level is for the graph"),
        ("--format sitemap --with-nofollow", 2, "--with-nofollow is for the graph"),
        ("--format commoncrawl --level page -o x", 2, "hosts or domains"),
        ("--format neo4j", 2, "two files"),
        ("--format dot --node-file x", 2, "one file"),
        ("--format dot --json", 2, "contradicts"),
        ("-o x.csv --node-file ./x.csv", 2, "already"),
        ("--node-file /dev/stdout", 2, "already"),
        ("--output=", 2, "empty"),
        ("-o absent/x.csv", 1, "absent/x.csv: No such file"),
        ("-o .", 1, "Is a directory"),
    ]:
        result = evcrawl.run("export", *options.split(), status=status)
        assert words in result.stderr and result.stderr.count("\n") == 1, options
        assert result.output == b"" and files(evcrawl) == set()


def test_damaged_rows_do_no_harm(graph, evcrawl):
    with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
        database.execute("UPDATE link_list SET links = '[99999999999,-3,x' WHERE id = 1")
        database.execute("UPDATE link_list SET target_bits = 900 WHERE id = 2")
        database.execute("UPDATE response SET status = 301, redirect = -7 WHERE id = 3")
        database.execute("UPDATE response SET status = 301, redirect = 5 WHERE id = 4")
        database.execute("DELETE FROM url WHERE id = 5")
        database.execute("UPDATE url SET host = 1e12 WHERE id = 6")
    for options in ["--nodes all", "--format gexf", "--table links", "--table pages"]:
        assert evcrawl.run("export", *options.split()).output.count(b"\n") > 1000
    assert evcrawl.run("export", "--level", "host").stdout == "source,target,weight\n"


def test_a_corrupt_file_gives_an_error_and_no_export(graph, evcrawl):
    with open(evcrawl.db.path, "r+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(size // 2)
        file.write(b"\xff" * (size // 2))
    assert "malformed" in evcrawl.run("export", "-o", "graph.csv", status=1).stderr
    assert files(evcrawl) == set()


@pytest.mark.parametrize("kind", ["pipe", "socket"])
def test_a_stalled_reader_beside_a_crawl_lets_the_log_be_emptied(graph, web, evcrawl, kind):
    site = web.site("site.test", {"/": hang()})
    crawl = evcrawl.start_crawl(site.url(), "--add", "--timeout", "1h")
    crawl.wait_until(lambda: "/" in site.asked())
    whole = evcrawl.run("export").output
    reading, writing = os.pipe() if kind == "pipe" else (s.detach() for s in socket.socketpair())
    export = evcrawl.start("export", stdout=writing)
    os.close(writing)
    with open(reading, "rb") as stream, closing(sqlite3.connect(evcrawl.db.path)) as database:
        first = stream.readline()
        export.wait_until(lambda: "Wrote" in export.stderr, "the end of the snapshot")
        crawl.stop()
        assert database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
        assert export.is_alive() and first + stream.read() == whole
    export.wait()
