"""`recrawl --websub` subscribes at the hubs that pages name, and visits what they announce."""

import gzip
import socket
from contextlib import closing

import pytest

from harness import Reply, assert_spaced, free_port, hang, html, page, status
from harness.hub import Hub
from harness.warc import by_url, read_warc


@pytest.fixture
def hub():
    with closing(Hub()) as server:
        yield server


@pytest.fixture
def https_hub(authority):
    with closing(Hub(authority.server_context())) as server:
        server.trust = ["--cacert", authority.certificate]
        yield server


def listening(evcrawl, *args):
    place = f"127.0.0.1:{free_port()}"
    return evcrawl.start("recrawl", "--websub", f"http://{place}/push", "--listen", place, *args)


def requests_of(running, hub, count=1):
    running.wait_until(lambda: len(hub.requests) >= count, "subscription requests")
    return hub.requests[:count]


def naming(hub_url, *links, **reply):
    return page(*links, head=f'<link rel=hub href="{hub_url}">', **reply)


def subscribed(web, evcrawl, hub, *args):
    """Two pages that each are a topic."""
    site = web.site("site.test", {"/": naming(hub.url(), "/other"), "/other": naming(hub.url())})
    evcrawl.crawl(site.url())
    running = listening(evcrawl, *args)
    home, other = requests_of(running, hub, 2)
    assert home.verify()[0] == other.verify()[0] == 200
    site.requests.clear()
    return site, running, home, other


def atom(hub, *entries):
    items = "".join(
        f'<entry><link href="{e}"/><link rel="hub" href="/no"/></entry>' for e in entries
    )
    links = f'<link rel="self" href="/topic?a=1&amp;b"/><link rel="hub" href="{hub}"/>'
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{items}{links}</feed>'


def rss(hub):
    links = f'<atom:link rel="hub" href="{hub}"/><atom:link rel="self" href="/topic?a=1&amp;b"/>'
    return f"<rss><channel><link>/home</link>{links}</channel></rss>"


WAYS = {
    "header": lambda hub: html(
        "<link rel=hub href=/second-best>",
        headers=[
            ("Link", f'</x>; rel=next, <{hub}>; rel="hub"'),
            ("Link", "<topic?a=1&b>;rel=self"),
        ],
    ),
    "html": lambda hub: html(
        f'<base href=/topic><link rel="HUB" href="{hub}"><link rel=self href="?a=1&amp;b">'
    ),
    "atom": lambda hub: Reply(atom(hub, "/entry"), type="application/atom+xml"),
    "rss": lambda hub: Reply(
        gzip.compress(rss(hub).encode()), type="text/xml", headers={"Content-Encoding": "gzip"}
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_discovery(web, evcrawl, hub, way):
    site = web.site("site.test", {"/": page("/source"), "/source": WAYS[way](hub.url())})
    evcrawl.crawl(site.url())
    assert hub.requests == []
    running = listening(evcrawl)
    (request,) = requests_of(running, hub)
    assert (request.path, request.form["hub.mode"]) == ("/hub", "subscribe")
    assert request.form["hub.topic"] == site.url("/topic?a=1&b")
    assert request.headers["content-type"] == "application/x-www-form-urlencoded"
    assert request.verify() == (200, b"<a> &+1")
    before = site.asked().count("/source")
    request.notify()
    running.wait_until(lambda: site.asked().count("/source") > before)
    running.stop()


@pytest.mark.parametrize("method", ["sha1", "sha256", "sha384", "sha512"])
def test_a_signed_notice_brings_a_visit_and_nothing_else(web, evcrawl, https_hub, method):
    hub = https_hub
    site, running, home, _ = subscribed(web, evcrawl, hub, *hub.trust)
    site.routes["/"] = naming(hub.url(), "/new", title="True")
    forged = b"<title>False</title><a href=/false>x</a>".ljust(1 << 20)
    assert home.notify(forged, method) == 200
    running.wait_until(lambda: site.url("/new") in evcrawl.db.urls("status = 200"))
    running.stop()
    assert site.pages_asked() == ["/", "/new"]
    assert evcrawl.db.page(site.url()).title == "True"


def test_notices_that_are_not_signed_right_do_nothing(web, evcrawl, https_hub):
    site, running, home, other = subscribed(web, evcrawl, https_hub, *https_hub.trust)
    right = home.sign(b"news")
    wrong = [None, "sha256", "sha256=", right[:-2], right + "00", right + "0", right[:-1] + "z"]
    wrong += [
        home.sign(b"olds"),
        home.sign(b"news", "md5"),
        other.sign(b"news"),
        "sha1=" + "a" * 999,
    ]
    assert {home.post(b"news", signature) for signature in wrong} == {200}
    other.notify(b"")
    running.wait_until(site.pages_asked)
    running.stop()
    assert site.pages_asked() == ["/other"]


def test_a_hub_that_is_reached_by_http_gets_no_secret(web, evcrawl, hub):
    site, running, home, _ = subscribed(web, evcrawl, hub)
    assert set(home.form) == {"hub.mode", "hub.callback", "hub.topic", "hub.lease_seconds"}
    assert home.post(b"news", None) == 200
    running.wait_until(site.pages_asked)
    running.stop()


def test_a_hub_that_is_no_longer_named_is_asked_to_unsubscribe(web, evcrawl, hub):
    site, running, home, _ = subscribed(web, evcrawl, hub)
    site.routes["/"] = page("/other", title="No hub")
    home.notify()
    running.wait_until(lambda: evcrawl.db.urls("title = 'No hub'"))
    home.verify(lease_seconds="1")
    last = requests_of(running, hub, 3)[-1]
    same = {name: home.form[name] for name in ("hub.callback", "hub.topic")}
    assert last.form == {"hub.mode": "unsubscribe", **same}
    assert last.verify(mode="unsubscribe", lease_seconds="") == (200, b"<a> &+1")
    assert (last.verify()[0], last.notify()) == (404, 410)
    running.stop()


def test_an_oversized_notice_is_refused(web, evcrawl, hub):
    _, running, home, _ = subscribed(web, evcrawl, hub)
    port = int(home.form["hub.callback"].split(":")[2].split("/")[0])
    with socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(b"POST /push/x HTTP/1.1\r\nContent-Length: 1048577\r\n\r\nx")
        assert client.recv(100).startswith(b"HTTP/1.1 413")
    running.stop()


def test_hubs_are_heard_while_the_crawl_holds_many_sockets(web, evcrawl, hub):
    site = web.site("site.test", {"/": naming(hub.url(), *(f"/{n}" for n in range(300)))})
    evcrawl.crawl(site.url(), "--host-connections", 400, "--not-trap", ".", "--timeout", "10m")
    site.default = hang()
    site.requests.clear()
    running = listening(evcrawl, "--all")
    running.wait_until(lambda: len(site.pages_asked()) > 300)
    (request,) = requests_of(running, hub)
    assert [request.verify()[0] for _ in range(3)] == [200] * 3
    running.stop()


def test_only_our_own_intent_is_confirmed(web, evcrawl, hub):
    _, running, home, other = subscribed(web, evcrawl, hub)
    assert home.verify(topic=other.form["hub.topic"]) == (404, b"")
    assert home.verify(mode="unsubscribe") == (404, b"")
    assert home.verify(lease_seconds="-1") == home.verify(challenge="x" * 1025) == (400, b"")
    home.form["hub.callback"] += "0"
    assert (home.verify(), home.notify()) == ((404, b""), 410)
    running.stop()


def test_a_denial_ends_the_subscription(web, evcrawl, hub):
    _, running, home, other = subscribed(web, evcrawl, hub)
    assert home.verify(mode="denied", reason="not \x1b[2J you")[0] == 200
    assert (home.notify(), other.notify()) == (410, 200)
    said = running.stop().stderr
    assert "denied the subscription" in said and "not " in said and "\x1b" not in said


def test_a_hub_that_redirects_and_verifies_before_it_answers(web, evcrawl, hub):
    def answer(request):
        if request.path == "/hub":
            return 307, {"Location": "/moved"}
        return (202 if request.verify(lease_seconds="1")[0] == 200 else 500), {}

    hub.answer = answer
    site = web.site("site.test", {"/": naming(hub.url())})
    evcrawl.crawl(site.url())
    running = listening(evcrawl)
    requests = requests_of(running, hub, 4)
    assert [request.path for request in requests] == ["/hub", "/moved"] * 2
    assert all(request.form == requests[0].form for request in requests)
    running.stop()


def test_the_entries_of_a_feed_are_crawled(web, evcrawl, hub):
    def feed(etag, *entries):
        whole = Reply(
            atom(hub.url(), *entries), type="application/atom+xml", headers={"ETag": etag}
        )
        return lambda r: status(304) if r.headers.get("if-none-match") == etag else whole

    hubless = Reply("<feed><entry><link href='/no'/></entry></feed>", type="application/atom+xml")
    routes = {"/": page("/plain", "/feed"), "/plain": hubless, "/feed": feed('"1"', "/old")}
    site = web.site("site.test", routes)
    outside = web.site("outside.test")
    evcrawl.crawl(site.url())
    running = listening(evcrawl)
    (request,) = requests_of(running, hub)
    request.verify()
    site.routes["/feed"] = feed('"2"', outside.url(), "/new", "/old")
    request.notify()
    running.wait_until(lambda: site.urls("/new", "/old") <= evcrawl.db.urls("status = 200"))
    running.stop()
    assert outside.asked() == [] and "/no" not in site.asked()


def test_a_feed_with_too_many_entries_is_marked(web, evcrawl, hub):
    feed = Reply(atom(hub.url(), *(f"/skip/{n}" for n in range(1001))), type="application/xml")
    site = web.site("site.test", {"/": feed})
    evcrawl.crawl(site.url(), "--exclude", "/skip/")
    running = listening(evcrawl)
    requests_of(running, hub)
    running.stop()
    assert evcrawl.db.outcome(site.url()) == ("fetched", "truncated")
    assert len(evcrawl.db.urls("url LIKE '%/skip/%'")) == 1000


def test_a_hub_on_a_private_address_is_not_called(web, evcrawl, hub):
    site = web.site("site.test", {"/": naming(hub.url())})
    evcrawl.run("crawl", "--delay", "0", site.url())
    running = listening(evcrawl)
    running.wait_until(lambda: "no subscription" in running.stderr)
    assert "private" in running.stop().stderr and hub.requests == []


def test_hubs_are_paced(web, evcrawl, hub):
    _, running, *requests = subscribed(web, evcrawl, hub, "--delay", "300ms")
    running.stop()
    assert_spaced(requests, 0.3)


def test_no_secret_reaches_a_hub_or_a_file(web, evcrawl, https_hub):
    hub = https_hub
    home = naming(hub.url(host="site.test"), headers={"Set-Cookie": "id=hush"})
    site = web.site("site.test", {"/": home})
    secrets = ("--user", "me:hush", "--header", "X-Key: hush", "--warc", "site.warc")
    evcrawl.crawl(site.url(), *secrets, *hub.trust)
    site.requests.clear()
    hub.answer = lambda _: (202, {"Set-Cookie": "from=hub"})
    for run in (1, 2):
        running = listening(evcrawl, "--all", *secrets)
        request = requests_of(running, hub, run)[-1]
        assert request.verify()[0] == request.notify() == 200
        running.wait_until(lambda: len(site.pages_asked()) >= run)
        said = running.stop().stderr.encode()
        assert not {"authorization", "cookie", "x-key"} & set(request.headers)
        for secret in (request.form["hub.secret"], request.form["hub.callback"][-32:]):
            written = [said, *(path.read_bytes() for path in evcrawl.folder.iterdir())]
            assert not any(secret.encode() in data for data in written)
    assert hub.requests[0].form["hub.secret"] != hub.requests[1].form["hub.secret"]
    assert not any("hub" in request.headers.get("cookie", "") for request in site.requests)
    assert set(by_url(read_warc(evcrawl.folder / "site.warc"))) == site.urls(
        "/", "/robots.txt", "/sitemap.xml"
    )


@pytest.mark.parametrize(
    "args, message",
    [
        (["--websub", "http://127.0.0.1/"], "go together"),
        (["--listen", "127.0.0.1:0"], "go together"),
        (["--websub", "me.test/push", "--listen", "127.0.0.1:0"], "--websub: "),
        (["--websub", "http://me:pw@me.test/", "--listen", "127.0.0.1:0"], "--websub: "),
        (["--websub", "http://me.test/", "--listen", "8080"], "--listen: "),
    ],
)
def test_bad_options(web, evcrawl, args, message):
    evcrawl.crawl(web.site().url())
    assert message in evcrawl.run("recrawl", *args, status=2).stderr
