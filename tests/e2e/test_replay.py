"""Archives of real sites, as ReplayWeb.page shows them. EVCRAWL_TEST_FULL archives the whole Python
manual, and adds WordPress."""

import os
import time
from contextlib import closing
from pathlib import Path

import pytest

from harness import Reply, html, status, text
from harness.applications import WordPress
from harness.replay import Replay, package_folder
from harness.warc import read_warc

PYTHON = Path("/usr/share/doc/python3.11/html")
IS_FULL = bool(os.environ.get("EVCRAWL_TEST_FULL"))
NAME = "site.warc.gz"

pytestmark = pytest.mark.own_network


@pytest.fixture
def replay(request, nginx, tmp_path_factory):
    package_folder()
    root = tmp_path_factory.mktemp("replay")
    return Replay(request.getfixturevalue("browser"), root, nginx(root, log=False).url())


def show_all(evcrawl, replay, urls, name):
    """Returns what each URL shows, from the archive itself or from its export to `name`."""
    if name != NAME:
        evcrawl.run("export", "-o", name)
    replay.load(evcrawl.folder / name, urls[0])
    shown = {url: replay.show(url) for url in urls}
    # WordPress shows avatars from gravatar.com, which the tests' network does not have.
    offline = evcrawl.db.urls("reason = 'dns'")
    assert {url: each.missing for url, each in shown.items() if each.missing - offline} == {}
    return shown


def count_revisits(evcrawl):
    return sum(record.type == "revisit" for record in read_warc(evcrawl.folder / NAME))


def test_the_python_manual(evcrawl, nginx, replay):
    server = nginx(PYTHON, "charset utf-8; gzip on; gzip_types text/css;")
    urls = [server.url(path) for path in ("/", "/library/pathlib.html", "/howto/logging.html")]
    evcrawl.crawl(*urls, "--warc", NAME, *([] if IS_FULL else ["--max-depth", 0]), timeout=600)
    if IS_FULL:
        urls += sorted(evcrawl.db.urls("status = 200 AND content_type = 'text/html'"))[::20]
    before = show_all(evcrawl, replay, urls, "first.wacz")
    assert all(each.css_rules > 50 for each in before.values())
    assert server.url("/_images/pathlib-inheritance.png") in before[urls[1]].loaded

    evcrawl.run("recrawl", "--all", timeout=600)
    assert count_revisits(evcrawl) > 10
    server.stop()
    for name in ("second.wacz", NAME):
        assert show_all(evcrawl, replay, urls, name) == before


def test_wordpress(evcrawl, replay, tmp_path_factory):
    if not IS_FULL:
        pytest.skip("it takes long: set $EVCRAWL_TEST_FULL")
    with closing(WordPress(tmp_path_factory.mktemp("wordpress"))) as site:
        site.start()
        evcrawl.crawl(site.url, "--warc", NAME)
        urls = sorted(evcrawl.db.urls("status = 200 AND content_type = 'text/html'"))
        before = show_all(evcrawl, replay, urls, "first.wacz")
        assert len(urls) >= 4 and "Hello world!" in before[site.url].text
        assert before[site.url].css_rules > 500
        evcrawl.run("recrawl", "--all")
    assert count_revisits(evcrawl) > 4
    for name in ("second.wacz", NAME):
        assert show_all(evcrawl, replay, urls, name) == before


def picture(size):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}"/>'
    return Reply(svg, type="image/svg+xml", headers={"ETag": f'"{size}"'})


def conditional(reply):
    etag = reply.headers["ETag"]
    return lambda request: status(304) if request.headers.get("if-none-match") == etag else reply


def test_shared_bodies_a_changed_page_and_a_forbidden_image(web, evcrawl, replay):
    """The last shows that a missing resource would be noticed."""
    sheet = Reply("body { background: url(twin.svg) }", type="text/css", headers={"ETag": '"s"'})
    cdn_routes = {"/a.css": sheet, "/twin.svg": picture(1), "/hidden.svg": picture(2)}
    cdn = web.site("cdn.test", {path: conditional(reply) for path, reply in cdn_routes.items()})
    cdn.routes["/robots.txt"] = text("User-agent: *\nDisallow: /hidden")
    body = f"<link rel=stylesheet href={cdn.url('/a.css')}><img src=/a.svg?utm_source=mail>"
    body += f"<img src={cdn.url('/hidden.svg')}>"
    site = web.site("site.test", {"/": html(body + "old")})
    site.routes["/a.svg?utm_source=mail"] = conditional(picture(1))
    evcrawl.crawl(site.url(), "--warc", NAME)
    site.routes["/"] = html(body + "new")
    time.sleep(1)  # an index tells the captures of a URL apart by their second
    evcrawl.run("recrawl", "--all")
    assert count_revisits(evcrawl) >= 4
    evcrawl.run("export", "-o", "site.wacz")
    for name in ("site.wacz", NAME):
        replay.load(evcrawl.folder / name, site.url())
        shown = replay.show(site.url())
        assert (shown.text, shown.missing) == ("new", {cdn.url("/hidden.svg")})
        assert cdn.url("/twin.svg") in shown.loaded


def test_a_rendered_page_gets_its_data(web, evcrawl, replay):
    script = "fetch('/data').then(r => r.text()).then(words => document.body.append(words))"
    routes = {"/": html("<body><script src=/app.js></script>"), "/data": text("heron")}
    site = web.site("site.test", {**routes, "/app.js": Reply(script, type="text/javascript")})
    evcrawl.crawl(site.url(), "--warc", NAME, "--render", "always")
    shown = show_all(evcrawl, replay, [site.url()], "site.wacz")[site.url()]
    assert shown.text == "heron"
