"""An archive stays whole through kills and full disks, and harms no other file."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from harness import hang, page
from harness.warc import by_url, read_warc

NAME = "site.warc.gz"


def chain(web, count, size=3000, delay=0):
    """Each page links to the next, and holds `size` bytes that do not compress."""
    routes = {
        f"/{n}": page(
            f"/{min(n + 1, count - 1)}", body=random.Random(n).randbytes(size).hex(), delay=delay
        )
        for n in range(count)
    }
    return web.site("site.test", routes)


def files(evcrawl):
    return sorted(evcrawl.folder.glob("site*.warc.gz"), key=lambda path: (len(path.name), path))


def assert_holds_each_page_once(evcrawl, site):
    records = read_warc(*files(evcrawl))
    others = site.urls("/robots.txt", "/sitemap.xml")
    pages = [r for r in records if r.type == "response" and r.url not in others]
    assert sorted(record.url for record in pages) == sorted(evcrawl.db.urls("state = 'fetched'"))
    for record in pages:
        assert record.body.decode() == site.routes[site.relative([record.url])[0]].body


def test_files_rotate_by_size(web, evcrawl):
    site = chain(web, 12)
    (evcrawl.folder / "site-00002.warc.gz.cdxj").write_text("mine")
    evcrawl.crawl(site.url("/0"), "--warc", NAME, "--warc-size", "10K", "--max-pages", 7)
    evcrawl.run("crawl", "--forget", "max-pages")
    found = files(evcrawl)
    assert [path.name for path in found[:3]] == [NAME, "site-00001.warc.gz", "site-00003.warc.gz"]
    assert all(10240 <= path.stat().st_size < 10240 + 6000 for path in found[:-1])
    assert (evcrawl.folder / "site-00002.warc.gz.cdxj").read_text() == "mine"
    assert len(evcrawl.db.urls("state = 'fetched'")) == 12
    assert_holds_each_page_once(evcrawl, site)


@pytest.mark.parametrize("size", ["20K", "1G"])
def test_kills_lose_and_repeat_nothing(web, evcrawl, size):
    site = chain(web, 150, delay=0.02)
    for requests in (1, 8, 60, 55):
        site.requests.clear()
        running = evcrawl.start_crawl(site.url("/0"), "--warc", NAME, "--warc-size", size)
        running.wait_until(lambda: len(site.requests) >= requests)
        running.kill()
        # A kill can come between a file's creation and its first record.
        begun = [path for path in files(evcrawl) if path.stat().st_size > 0]
        with begun[-1].open("ab") as file:
            file.write(b"\x1f\x8b\x08 half a record")
    evcrawl.run("crawl")
    assert len(evcrawl.db.urls("state = 'fetched'")) == 150
    assert_holds_each_page_once(evcrawl, site)


def killed_at_page_three(web, evcrawl):
    site = chain(web, 5)
    third, site.routes["/3"] = site.routes["/3"], hang()
    running = evcrawl.start_crawl(site.url("/0"), "--warc", NAME)
    running.wait_until(lambda: "/3" in site.asked() and len(evcrawl.db.urls("status = 200")) == 3)
    running.kill()
    site.routes["/3"] = third
    return site


@pytest.mark.parametrize("args", [("--forget", "warc"), ("--fresh", "--warc", "new.warc.gz")])
def test_an_archive_that_is_left_behind_is_mended(web, evcrawl, args):
    site = killed_at_page_three(web, evcrawl)
    with (evcrawl.folder / NAME).open("ab") as file:
        file.write(b"\x1f\x8b")
    evcrawl.run("crawl", *args)
    kept = by_url(read_warc(evcrawl.folder / NAME))
    assert set(kept) - site.urls("/sitemap.xml") == site.urls("/robots.txt", "/0", "/1", "/2")


@pytest.mark.parametrize("size", ["8K", "1G"])
@pytest.mark.parametrize("case", ["finished", "killed", "restored over it", "of format 1"])
def test_a_backup_leaves_the_originals_archive_alone(web, evcrawl, case, size):
    site = chain(web, 12, delay=0.15)
    running = evcrawl.start_crawl(site.url("/0"), "--warc", NAME, "--warc-size", size)
    running.wait_until(lambda: "/1" in site.asked() and evcrawl.db.urls("status = 200"))
    copy = evcrawl.folder / "copy.db"
    with closing(sqlite3.connect(evcrawl.db.path)) as source, closing(sqlite3.connect(copy)) as to:
        source.backup(to)
        to.execute("UPDATE warc_state SET marked = ?", [case != "of format 1"])
        to.commit()
    if case == "killed":
        copied = len(evcrawl.views("copy.db").urls("status = 200"))
        running.wait_until(lambda: len(evcrawl.db.urls("status = 200")) > copied)
        running.kill()
    else:
        running.wait()
    if case == "restored over it":
        evcrawl.db.path.write_bytes(copy.read_bytes())
        copy = evcrawl.db.path
    before = {path: path.read_bytes() for path in evcrawl.folder.glob("site*")}
    site.routes.update({target: replace(reply, delay=0) for target, reply in site.routes.items()})
    assert "may be a copy" in evcrawl.run("crawl", "--db", copy).stderr
    assert {path: path.read_bytes() for path in before} == before
    assert site.url("/11") in by_url(read_warc(*(set(files(evcrawl)) - set(before))))


@pytest.mark.parametrize("case", ["replaced after a kill", "extended", "shortened", "moved away"])
def test_a_file_that_has_changed_is_left_alone(web, evcrawl, case):
    path = evcrawl.folder / NAME
    if case == "replaced after a kill":
        site = killed_at_page_three(web, evcrawl)
        evcrawl.crawl(site.url("/0"), "--db", "other.db", "--warc", "other.warc.gz")
        (evcrawl.folder / "other.warc.gz").rename(path)
    else:
        site = chain(web, 5)
        evcrawl.crawl(site.url("/0"), "--warc", NAME, "--max-pages", 3)
        old = path.read_bytes()
        path.unlink()
        if case != "moved away":
            path.write_bytes(old * 2 if case == "extended" else old[:-9])
    before = path.exists() and path.read_bytes()
    assert "goes on in a new file" in evcrawl.run("crawl", "--max-pages", 9).stderr
    assert (path.exists() and path.read_bytes()) == before
    rest = by_url(read_warc(evcrawl.folder / "site-00001.warc.gz"))
    assert set(rest) >= site.urls("/3", "/4")


@pytest.mark.parametrize(
    "name, message",
    [
        ("taken.gz", "never overwritten"),
        ("indexed.gz", "never overwritten"),
        ("/dev/null", "--warc: "),
        ("crawl.db", "never overwritten"),
        ("no/folder.gz", "No such file"),
    ],
)
def test_a_name_that_cannot_be_used(web, evcrawl, name, message):
    site = web.site()
    theirs = [evcrawl.file("taken.gz", "mine"), evcrawl.file("indexed.gz.cdxj", "mine")]
    assert message in evcrawl.crawl(site.url(), "--warc", name, status=2).stderr
    assert [path.read_text() for path in theirs] == ["mine"] * 2 and site.asked() == []


def test_fresh_destroys_no_archive(web, evcrawl):
    site = chain(web, 3)
    evcrawl.crawl(site.url("/0"), "--warc", NAME)
    assert "never overwritten" in evcrawl.run("crawl", "--fresh", status=2).stderr
    assert_holds_each_page_once(evcrawl, site)
    for path in evcrawl.folder.glob(f"{NAME}*"):
        path.unlink()
    evcrawl.run("crawl", "--fresh")
    assert_holds_each_page_once(evcrawl, site)


def test_the_path_is_stored_whole(web, evcrawl):
    site = chain(web, 4)
    evcrawl.crawl(site.url("/0"), "--warc", NAME, "--max-pages", 2)
    (evcrawl.folder / "sub").mkdir()
    evcrawl.run("crawl", "--db", "../crawl.db", "--max-pages", 9, under=["env", "-C", "sub"])
    assert len(by_url(read_warc(evcrawl.folder / NAME))) == 6


def test_a_full_disk_commits_no_page_without_its_record(web, evcrawl):
    site = chain(web, 12, size=200_000)
    evcrawl.crawl(site.url("/0"), "--warc", NAME, "--max-pages", 2)
    limited = ["prlimit", "--fsize=1500000"]
    result = evcrawl.run("crawl", "--max-pages", 99, under=limited, status=1)
    assert f"cannot write {evcrawl.folder / NAME}: File too large" in result.stderr
    assert (evcrawl.folder / NAME).stat().st_size < 1500000
    evcrawl.run("crawl")
    assert len(evcrawl.db.urls("state = 'fetched'")) == 12
    assert_holds_each_page_once(evcrawl, site)


def test_records_are_synced_before_they_are_committed(web, evcrawl):
    site = chain(web, 4, delay=0.5)
    trace = ["strace", "-y", "-o", "trace", "-e", "trace=pwrite64,fdatasync"]
    evcrawl.crawl(site.url("/0"), "--warc", NAME, under=trace, plain=True)
    unsynced, writes = False, 0
    for line in (evcrawl.folder / "trace").read_text().splitlines():
        call = line.partition(">")[0]
        if call.endswith(NAME):
            unsynced = call.startswith("pwrite64")
            writes += unsynced
        assert not (unsynced and call.endswith("crawl.db-wal"))
    assert writes >= 2
