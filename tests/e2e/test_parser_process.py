"""Pages that need gumbo are read by a child process, for which the crawl does not wait."""

import os
import signal
from pathlib import Path

import pytest

from harness import html, page
from harness.process import wait_until

# gumbo takes seconds over it, and the skimmer leaves it to gumbo for its depth.
SLOW = html('<a href="/after">x</a>' + "<div>" * 60_000 + "x" * 15_000_000)
# The skimmer leaves an xmp to gumbo, which reads it at once.
QUICK = '<title>Hard</title><xmp><a href="/no"></xmp><p>Some <a href="/yes">text</a>'


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return None


def frozen_child(crawl):
    """Stops the child before it is done, so that no test depends on how long its page takes."""
    children = Path(f"/proc/{crawl.pid}/task/{crawl.pid}/children")
    crawl.wait_until(children.read_text, "the parser's process")
    child = int(children.read_text())
    name = Path(f"/proc/{child}/comm")
    crawl.wait_until(lambda: name.read_text() == "evcrawl-parser\n", "the child to be ready")
    os.kill(child, signal.SIGSTOP)
    return child


def test_a_page_from_the_child_is_recorded_whole(web, evcrawl):
    site = web.site("site.test", {"/": html(QUICK, headers={"X-Robots-Tag": "noindex"})})
    evcrawl.crawl(site.url(), "--extract", "link=p > a@href")
    assert evcrawl.db.query("SELECT title, reason, noindex FROM pages WHERE depth = 0") == [
        ("Hard", None, 1)
    ]
    assert evcrawl.db.query("SELECT target, anchor FROM links") == [(site.url("/yes"), "text")]
    assert evcrawl.db.query("SELECT value FROM extracts") == [("/yes",)]


def test_other_hosts_go_on_and_a_killed_child_costs_one_page(web, evcrawl):
    slow = web.site("slow.test", {"/": SLOW})
    chain = {f"/{n}": page(f"/{n + 1}", body=f"Word{'s' * n}") for n in range(8)}
    other = web.site("other.test", {"/": page("/0"), **chain})
    crawl = evcrawl.start_crawl(slow.url(), other.url(), "--delay", "200ms")
    child = frozen_child(crawl)
    crawl.wait_until(lambda: "/8" in other.asked(), "the other host's last page")
    assert "/after" not in slow.asked()

    os.kill(child, signal.SIGKILL)
    crawl.wait()
    assert evcrawl.db.outcome(slow.url()) == ("fetched", "parser")
    assert slow.pages_asked() == ["/", "/after"]


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_the_child_ends_with_the_crawl_and_its_page_is_fetched_again(web, evcrawl, how):
    bodies = iter([SLOW, html(QUICK)])
    site = web.site("site.test", {"/": lambda request: next(bodies)})
    crawl = evcrawl.start_crawl(site.url())
    child = frozen_child(crawl)
    crawl.wait_until(site.pages_asked, "the page's request")
    getattr(crawl, how)()
    wait_until(lambda: state_of(child) in (None, "Z"), "the child's end")

    evcrawl.crawl(site.url())
    assert evcrawl.db.outcome(site.url()) == ("fetched", 200)
    assert site.pages_asked() == ["/", "/", "/yes"]


def test_pages_that_wait_past_the_memory_budget_come_back_whole(web, evcrawl):
    names = ["ash", "elm", "fir", "oak", "yew"]
    filler = f"<!--{'x' * 10_000_000}-->"
    pages = {f"/{name}": html(f"{filler}<title>{name}</title>") for name in names}
    site = web.site("site.test", {"/": page(*pages, delay=1), **pages})
    crawl = evcrawl.start_crawl(site.url(), "--host-connections", 5)
    child = frozen_child(crawl)

    def has_nameless_file():
        links = Path(f"/proc/{crawl.pid}/fd").iterdir()
        return any(os.path.realpath(link).endswith("(deleted)") for link in links)

    crawl.wait_until(has_nameless_file, "the file of waiting pages")
    os.kill(child, signal.SIGCONT)
    crawl.wait()
    rows = evcrawl.db.query("SELECT url, title, reason FROM pages WHERE depth = 1 ORDER BY url")
    assert rows == [(site.url(f"/{name}"), name, None) for name in names]
