"""Disks that are full, and files, folders and disks that are read-only."""

from contextlib import closing

import pytest
from fault_rig import (
    CHANGERS,
    MAKERS,
    WITHOUT_PRIVILEGE,
    contents,
    copy_database,
    crawl_orchard,
    empty,
    files_in,
    last_line,
    readers,
    serve_orchard,
    steady,
)

from harness import hang, page
from harness.browser import Served
from harness.disk import PAGE, Disk

NO_SPACE = "No space left on device"
PLENTY = 64 << 20


@pytest.fixture
def disk(evcrawl):
    with closing(Disk(evcrawl.folder / "out")) as small:
        yield small


def growing_room(disk):
    """Leaves no room at first, and more each time."""
    for pages in (0, 2, 12, 50, 200, 1000):
        disk.leave_free(pages * PAGE)
        yield pages


@pytest.mark.parametrize("command", MAKERS.values(), ids=MAKERS)
def test_a_result_that_does_not_fit_leaves_nothing(web, evcrawl, disk, command):
    crawl_orchard(web, evcrawl)
    evcrawl.run(*command, under=disk.under)
    whole = files_in(disk.files)
    empty(disk.files)
    (disk.files / "other").write_text("x")
    for room in growing_room(disk):
        result = evcrawl.run(*command, under=disk.under, status=None)
        if result.status == 0:
            break
        assert result.status == 1 and NO_SPACE in last_line(result) and "out/" in last_line(result)
        if "--edges" in command and disk.names() != {"other"}:
            # The import fitted, and the scores did not.
            disk.leave_free(PLENTY)
            evcrawl.run("analyze", "--db", "out/edges.db", under=disk.under)
            break
        assert disk.names() == {"other"}
    assert room > 0 and files_in(disk.files) == {**whole, "other": b"x"}


@pytest.mark.parametrize("command", CHANGERS.values(), ids=CHANGERS)
def test_a_database_on_a_full_disk_loses_nothing(web, evcrawl, disk, command):
    crawl_orchard(web, evcrawl)
    copy_database(evcrawl.db.path, disk.files / "crawl.db")
    usual = evcrawl.run(*command, under=disk.under).output
    whole = files_in(disk.files)
    copy_database(evcrawl.db.path, disk.files / "crawl.db")
    for room in growing_room(disk):
        result = evcrawl.run(*command, under=disk.under, status=None)
        assert result.status == 0 or result.status == 1 and NO_SPACE in last_line(result)
        assert room > 0 or NO_SPACE in result.stderr or command[0] == "search"
        assert result.status == 1 or result.output == usual
    assert result.status == 0 and files_in(disk.files) == whole
    assert disk.names() == {"crawl.db"}


def test_an_archive_on_a_full_disk_loses_nothing(web, evcrawl, disk):
    site = serve_orchard(web)
    for room in growing_room(disk):
        result = evcrawl.crawl(site.url(), "--warc", "out/a.warc", under=disk.under, status=None)
        if result.status == 0:
            break
        assert result.status == 1 and "out/a.warc" in last_line(result)
        assert NO_SPACE in last_line(result)
    assert room > 0 and disk.names() == {"a.warc", "a.warc.cdxj"}
    archive = (disk.files / "a.warc").read_bytes()
    for url in evcrawl.db.urls("state = 'fetched'"):
        assert archive.count(f"WARC-Target-URI: {url}\r\n".encode()) == 2, url


@pytest.mark.parametrize("view", ["links", "scores"])
def test_a_full_temporary_folder_is_named(evcrawl, disk, view):
    """Each is too large to be sorted in memory: one by us, and one by SQLite."""
    edges = "".join(f"n{n:0300} n{(n * 7 + 1) % 30_000:0300}\n" for n in range(30_000))
    evcrawl.run("analyze", "--edges", evcrawl.file("edges", edges), plain=True)
    disk.leave_free(0)
    command = ["export", "--table", view, "-o", "a.csv"]
    result = evcrawl.run(*command, under=disk.under, env={"TMPDIR": str(disk.mount)}, status=1)
    assert f"{disk.mount} (set TMPDIR" in last_line(result) and NO_SPACE in last_line(result)
    assert disk.names() == set()
    assert {path.name for path in evcrawl.folder.iterdir()} == {"crawl.db", "edges", "out"}


def kill_a_crawl(web, evcrawl):
    """Leaves crawl.db with its last commits in the log."""
    site = serve_orchard(web)
    site.routes["/gone"] = hang()
    crawl = evcrawl.start_crawl(site.url(), "--text", "--host-connections", 2)
    crawl.wait_until(lambda: len(site.requests) > 40 and len(evcrawl.db.urls("status = 200")) > 40)
    crawl.kill()
    return site


PROTECTIONS = {
    "file": lambda disk: (disk.files / "crawl.db").chmod(0o444),
    "folder": lambda disk: disk.files.chmod(0o555),
    "disk": Disk.make_read_only,
    "full": lambda disk: disk.leave_free(0),
}


@pytest.mark.parametrize(
    "protection, make",
    [("file", crawl_orchard), ("folder", crawl_orchard), ("full", crawl_orchard)]
    + [("disk", kill_a_crawl), ("full", kill_a_crawl)],
)
def test_what_cannot_be_written_can_be_read(web, evcrawl, disk, make, protection):
    site = make(web, evcrawl)
    copy_database(evcrawl.db.path, disk.files / "crawl.db")
    names, before = disk.names(), contents(evcrawl.db.path)
    PROTECTIONS[protection](disk)
    under = [*disk.under, *WITHOUT_PRIVILEGE]
    for command in readers(site):
        loses_scores = command[0] == "analyze" and protection == "full"
        there = evcrawl.run(*command, "--db", "out/crawl.db", under=under, status=int(loses_scores))
        assert steady(command, there) == steady(command, evcrawl.run(*command, plain=True))
    evcrawl.run("merge", "-o", "all.db", "out/crawl.db", under=under)
    assert evcrawl.views("all.db").snapshot() == before[0]

    web.forget_requests()
    for command in ("crawl", "recrawl"):
        refusal = last_line(evcrawl.run(command, "--db", "out/crawl.db", under=under, status=1))
        assert "cannot write out/crawl.db: " in refusal
    assert web.requests == [] and contents(disk.files / "crawl.db") == before
    assert disk.names() == names or protection == "full"


@pytest.mark.parametrize("command", MAKERS.values(), ids=MAKERS)
def test_a_read_only_place_for_the_result_is_named(web, evcrawl, disk, command):
    crawl_orchard(web, evcrawl)
    disk.make_read_only()
    refusal = last_line(evcrawl.run(*command, under=disk.under, status=1))
    assert "cannot write out/" in refusal and "Read-only file system" in refusal


def test_readers_leave_no_logs(web, evcrawl):
    site = kill_a_crawl(web, evcrawl)
    for command in readers(site):
        evcrawl.run(*command)
        assert [path.name for path in evcrawl.folder.iterdir()] == ["crawl.db"], command


def test_a_reader_that_cannot_lock_notices_a_writer(web, evcrawl):
    site = web.site("site.test", {"/": page("/a")})
    evcrawl.crawl(site.url(), "--max-pages", 1)
    evcrawl.db.path.chmod(0o444)
    with closing(Served(evcrawl)) as served:
        assert served.get("/api/progress").json()["fetched"] == 1
        evcrawl.db.path.chmod(0o644)
        evcrawl.crawl("--max-pages", 2)
        assert served.get("/api/progress").json()["fetched"] == 2
