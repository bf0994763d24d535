"""--content, --extract, --stream, --warc and --check all at once. However the crawl gets there, by
kills, a full disk, a recrawl or a cluster, the result is that of one undisturbed run."""

import json
import random
from collections import Counter
from contextlib import closing

import pytest
from cluster_rig import Nodes

from harness import Reply, page, redirect, status
from harness.disk import PAGE, Disk
from harness.warc import read_warc, replayed

OPTIONS = ["--content", "--text", "--stream", "--check", "all"]
OPTIONS += ["--extract", "heading=main > h1", "--extract", "photo=img@src"]
VIEWS = """contents texts extracts findings checks broken_links broken_fragments page_details
headings images""".split()
WORDS = "heron river alder willow marsh otter reed meadow trout bridge mill weir moss fern".split()
PLEA = "If you have enjoyed this article, please subscribe to our letter, which comes every week."
PAGES = 14


def with_etag(reply):
    etag = f'"{hash(reply.body)}"'
    tagged = Reply(reply.body, type=reply.type, headers={"ETag": etag})
    return lambda request: status(304) if request.headers.get("if-none-match") == etag else tagged


def article(cdn, name, *links):
    draw = random.Random(name)
    prose = "".join(f"<p>The {' '.join(draw.choices(WORDS, k=60))}.</p>" for _ in range(3))
    body = f"<main><h1 id=top>{name}</h1>{prose}<img src={cdn.url(f'/{name}.png')}><p>{PLEA}</main>"
    head = f"<link rel=stylesheet href={cdn.url('/site.css')}>"
    return with_etag(page(*links, title=name, head=head, body=body))


class World:
    """Three sites of articles, whose styles and images lie on a fourth host."""

    def __init__(self, web):
        self.cdn = web.site("cdn.test", default=with_etag(Reply("image", type="image/png")))
        self.cdn.routes["/robots.txt"] = self.cdn.routes["/lost.png"] = status(404)
        self.set_style("a { b: url(font.woff), url(lost.png) }")
        self.sites = [web.site(f"{name}.test", default=status(404)) for name in "abc"]
        self.seeds = [site.url("/0") for site in self.sites]
        for site, other in zip(self.sites, self.sites[1:] + self.sites):
            site.routes["/moved"] = redirect("/1")
            for n in range(PAGES):
                links = [f"/{n + 1}#top", "/moved", other.url(f"/{n}#{'top' if n else 'absent'}")]
                site.routes[f"/{n}"] = article(self.cdn, f"{site.host}-{n}", *links)

    def set_style(self, css):
        self.cdn.routes["/site.css"] = with_etag(Reply(css, type="text/css"))


@pytest.fixture
def world(web):
    return World(web)


def results(db):
    views = {view: Counter(db.query(f"SELECT * FROM {view}")) for view in VIEWS}
    return {**views, "graph": db.snapshot()}


def archived(*paths):
    """Without the URLs that each crawl makes up, at random, to find soft 404s."""
    records = [record for path in paths for record in read_warc(path)]
    return {url: shown for url, shown in replayed(records).items() if "no-such-page" not in url}


def streamed(output):
    return {json.loads(line)["url"] for line in output.splitlines()}


class Undisturbed:
    def __init__(self, evcrawl, world):
        output = evcrawl.crawl(
            *world.seeds, *OPTIONS, "--db", "one.db", "--warc", "one.warc"
        ).output
        db = evcrawl.views("one.db")
        self.results = results(db)
        self.archived = archived(evcrawl.folder / "one.warc")
        self.streamed = streamed(output)
        assert all(self.results.values()) and len(self.streamed) == len(output.splitlines())
        assert self.streamed == db.urls("state = 'fetched' AND url NOT LIKE '%cdn.test%'")
        assert not db.query("SELECT 1 FROM contents WHERE instr(text, ?)", PLEA)
        assert self.archived[world.cdn.url("/font.woff")] == (200, b"image")


def test_kills(web, evcrawl, world):
    expected = Undisturbed(evcrawl, world)
    command = [*world.seeds, *OPTIONS, "--warc", "site.warc.gz"]
    printed = set()
    for _ in range(3):
        running = evcrawl.start_crawl(*command, "--delay", "400ms")
        running.wait_until(lambda: streamed(running.stdout.rpartition("\n")[0]) - printed)
        printed |= streamed(running.kill().output.rpartition(b"\n")[0])
    printed |= streamed(evcrawl.crawl().output)
    assert printed == expected.streamed
    assert results(evcrawl.db) == expected.results
    assert archived(evcrawl.folder / "site.warc.gz") == expected.archived


@pytest.mark.parametrize("on_disk", ["stream", "archive", "database"])
def test_a_full_disk(evcrawl, world, on_disk):
    expected = Undisturbed(evcrawl, world)
    names = {"stream": "pages.jsonl", "archive": "site.warc.gz", "database": "crawl.db"}
    paths = {part: f"out/{name}" if part == on_disk else name for part, name in names.items()}
    command = [*world.seeds, *OPTIONS, "--warc", paths["archive"], "--db", paths["database"]]
    with closing(Disk(evcrawl.folder / "out")) as disk:
        appending = [*disk.under, "sh", "-c", f'exec "$@" >>{paths["stream"]}', "sh"]
        for pages in (300,) if on_disk == "database" else (3, 3):
            disk.leave_free(pages * PAGE)
            assert "No space left" in evcrawl.crawl(*command, under=appending, status=1).stderr
        disk.leave_free(64 << 20)
        evcrawl.crawl(*command, under=appending)
        for name in disk.names():
            evcrawl.file(name, (disk.files / name).read_bytes())
    assert streamed((evcrawl.folder / "pages.jsonl").read_bytes()) == expected.streamed
    assert results(evcrawl.db) == expected.results
    assert archived(evcrawl.folder / "site.warc.gz") == expected.archived


def test_a_recrawl(evcrawl, world):
    evcrawl.crawl(*world.seeds, *OPTIONS, "--warc", "site.warc.gz")
    site = world.sites[0]
    site.routes["/3"] = article(world.cdn, "rewritten", "/4", "/new#absent")
    site.routes["/new"] = article(world.cdn, "new")
    world.set_style("a { b: url(font.woff), url(added.png) }")
    printed = streamed(evcrawl.run("recrawl", "--all").output)
    changed = {line for line in printed if evcrawl.db.page(line).status == 200}
    assert changed == site.urls("/3", "/new")
    expected = Undisturbed(evcrawl, world)
    assert results(evcrawl.db) == expected.results
    assert archived(evcrawl.folder / "site.warc.gz").items() >= expected.archived.items()


def test_a_cluster_and_its_merge(evcrawl, world, redis):
    expected = Undisturbed(evcrawl, world)
    nodes = Nodes(evcrawl, redis.url(), *world.seeds, *OPTIONS)
    for number in (1, 2, 3):
        nodes.start(number, args=("--warc", f"node{number}.warc"))
    assert streamed(b"".join(end.output for end in nodes.finish())) == expected.streamed
    assert archived(*evcrawl.folder.glob("node?.warc")) == expected.archived
    assert results(nodes.merge()) == expected.results
