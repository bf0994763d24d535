"""`serve`, over plain HTTP. test_browser.py looks at what is drawn."""

import os
import random
import signal
import socket
import sqlite3
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from report_data import tables_of
from search_sites import as_if_crawling, stalled, workers

from harness import page, status, text
from harness.browser import Served
from harness.process import wait_until


@pytest.fixture
def site(web, evcrawl):
    routes = {
        "/robots.txt": text("User-agent: *\nDisallow: /private"),
        "/": page("/private", title="Home", body='<a href="/birds">All birds</a>'),
        "/birds": page("/", title="Birds", body='<a href="/swan">Mute swan</a> The heron waits.'),
        "/swan": status(404),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(), "--text")
    return site


def connect(served):
    return socket.create_connection(("127.0.0.1", served.port), timeout=60)


def test_a_page_has_its_path_its_rule_and_its_links(site, serve):
    served = serve()
    swan = served.get("/api/page", url=site.url("/swan#top")).json()
    assert [(step["url"], step["anchor"]) for step in swan["steps"]] == [
        (site.url(), None),
        (site.url("/birds"), "All birds"),
        (site.url("/swan"), "Mute swan"),
    ]
    assert swan["links_in"]["table"]["rows"] == [
        [site.url("/birds"), "Mute swan", "a", "content", 0, 1]
    ]
    birds = served.get("/api/page", url=site.url("/birds")).json()
    links_out = [(row[0], row[-1]) for row in birds["links_out"]["rows"]]
    assert links_out == [(site.url("/swan"), 404), (site.url(), 200)]
    assert "Disallow: /private" in served.get("/api/page", url=site.url("/private")).json()["rule"]


def test_a_long_path_is_cut_to_its_last_steps(web, evcrawl, serve):
    site = web.site("site.test", {f"/{n}": page(f"/{n + 1}") for n in range(110)})
    evcrawl.crawl(site.url("/0"), "--not-trap", ".")
    view = serve().get("/api/page", url=site.url("/110")).json()
    assert view["earlier_steps"] == 11
    assert view["path"] == [site.url(f"/{n}") for n in range(11, 111)]
    whole = serve().get("/api/page", url=site.url("/99")).json()
    assert (whole["earlier_steps"], len(whole["path"])) == (0, 100)


def test_a_node_of_an_imported_graph_has_a_view(evcrawl, serve):
    edges = evcrawl.file("edges.csv", "source,target\nGrey Heron,1\n")
    evcrawl.run("analyze", "--edges", edges, "--db", "crawl.db")
    served = serve()
    assert served.get("/api/page", url="Grey Heron").json()["links_out"]["rows"][0][0] == "1"
    assert served.get("/api/page", url="1").json()["links_in"]["total"] == 1


def test_markdown_is_cut_past_200_000_characters(web, evcrawl, serve):
    texts = {"/at": "é" * 200_000, "/past": "é" * 200_001}
    routes = {path: page(body=f"<p>{words}</p>") for path, words in texts.items()}
    evcrawl.crawl(web.site("site.test", {"/": page(*routes), **routes}).url(), "--content")
    served = serve()
    assert served.get("/api/page", url="/at").json()["markdown"] == texts["/at"]
    assert served.get("/api/page", url="/past").json()["markdown"] == texts["/at"] + "…"


def test_incoming_links_are_the_same_with_the_index_and_without(web, evcrawl, serve):
    """There are links enough for more than one row of the index."""
    chance = random.Random(1)
    paths = [f"/p{number}" for number in range(150)]
    routes = {path: page("/", *chance.choices(paths, k=120), title=path) for path in paths}
    site = web.site("site.test", {"/": page(*paths), **routes})
    evcrawl.crawl(site.url(), "--not-trap", ".", "--max-pages", 140)
    served = serve()

    def check(indexed):
        for url in [site.url(), *map(site.url, paths[::9])]:
            parts = [
                served.get("/api/page", url=url, offset=n).json()["links_in"] for n in (0, 100)
            ]
            assert parts[0]["indexed"] == indexed
            found = sorted((row[0], row[-1]) for part in parts for row in part["table"]["rows"])
            sql = "SELECT source, count(*) FROM links WHERE target = ? GROUP BY 1 ORDER BY 1"
            assert found == evcrawl.db.query(sql, url)

    with as_if_crawling(evcrawl):
        check(indexed=False)
    check(indexed=True)
    evcrawl.run("analyze")
    served = serve()
    with as_if_crawling(evcrawl):
        check(indexed=True)
    assert evcrawl.db.value("SELECT count(*) FROM incoming") > 1
    evcrawl.crawl("--max-pages", 200)
    with as_if_crawling(evcrawl):
        check(indexed=False)
    check(indexed=True)
    evcrawl.crawl("--add", web.site("other.test", {"/": page(site.url())}).url())
    check(indexed=True)


def test_search_changes_nothing_and_leaves_no_snapshot_open(site, evcrawl, serve):
    before = evcrawl.db.path.read_bytes()
    served = serve()
    (hit,) = served.get("/api/search", q="heron").json()["hits"]
    assert hit["url"] == site.url("/birds") and hit["snippet"][1::2] == ["heron"]
    assert served.get("/report").status == served.get("/page", url=site.url()).status == 200
    assert evcrawl.db.path.read_bytes() == before

    with closing(sqlite3.connect(evcrawl.db.path, timeout=0)) as writer:
        writer.execute("CREATE TABLE scratch (x)")
        assert served.get("/api/search", q="swan").status == 200
        busy, _, _ = writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not busy


@pytest.mark.parametrize("removed", [False, True], ids=["--fresh", "removed"])
def test_it_follows_a_crawl_that_is_started_over(site, web, evcrawl, serve, removed):
    served = serve()
    evcrawl.crawl("--add", site.url("/more"))  # the server's connection makes this leave a WAL
    assert tables_of(served.get("/api/report").json())["broken-link"]["total"] == 1
    assert served.get("/api/search", q="heron").json()["matches"] == 1
    if removed:
        evcrawl.db.path.unlink()
    other = web.site("other.test", {"/": page(title="Egret")})
    evcrawl.crawl(other.url(), "--fresh")
    assert "broken-link" not in tables_of(served.get("/api/report").json())
    assert [served.get("/api/search", q=q).json()["matches"] for q in ("heron", "egret")] == [0, 1]
    assert evcrawl.db.value("PRAGMA integrity_check") == "ok"


def test_only_our_own_host_names_are_answered(site, serve):
    served = serve("--allow-host", "crawl.test")

    def status_for(host, target="/api/progress"):
        return served.ask("GET", target, {"Host": host}).status

    for host in ["localhost", "LOCALHOST:9", f"127.0.0.1:{served.port}", "[::1]", "crawl.test"]:
        assert status_for(host) == 200, host
    for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.1", ""]:
        assert status_for(host) == 403, host
    assert status_for("localhost", "http://other.test/api/progress") == 403
    assert status_for("other.test", "//localhost/api/progress") == 403
    assert status_for("other.test", "http://localhost/api/progress") == 403


def test_every_answer_is_confined_and_bad_requests_name_their_cause(site, serve):
    served = serve()
    cases = [
        ("GET", "/", 200, b"<main"),
        ("GET", "/api/../crawl.db", 404, b"nothing at this address"),
        ("GET", "/api/page", 400, b"name a page"),
        ("GET", "/page?url=%3Cb%3E%ff%00", 400, b"\\u003cb>"),
        ("GET", "/api/page?url=/nowhere", 404, b"/nowhere is not known"),
        ("GET", "/api/pages?sort=colour", 400, b"no column 'colour'"),
        ("GET", "/api/findings?rule=broken", 400, b"none called 'broken'"),
        ("GET", "/api/search?q=a&offset=-1", 400, b"offset"),
        ("GET", "/api/search", 400, b"error"),
        ("POST", "/", 405, b"read-only"),
        ("DELETE", "/page", 405, b"read-only"),
    ]
    for method, target, code, words in cases:
        answer = served.ask(method, target)
        assert (answer.status, words in answer.body) == (code, True), target
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and answer.headers["X-Content-Type-Options"] == "nosniff"

    with connect(served) as client:
        client.sendall(b"HEAD / HTTP/1.0\r\nHost: localhost\r\n\r\n")
        head = client.makefile("rb").read()
    assert b" 200 " in head and head.endswith(b"\r\n\r\n")


def status_for_bytes(served, request):
    with connect(served) as client:
        client.sendall(request)
        return int(client.makefile("rb").readline().split()[1])


def test_headers_and_a_body_may_have_32_kib(site, serve):
    served = serve()
    head = b"GET /api/progress HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n"
    fixed = len((head % b"Padding: ").replace(b"\r\n", b""))
    for more, statuses in [(0, [200]), (1, [400, 413])]:
        size = (32 << 10) + more
        assert status_for_bytes(served, head % (b"Padding: " + b"x" * (size - fixed))) in statuses
        body = b"" if more else b"x" * size  # it is refused before it is sent
        assert status_for_bytes(served, head % (b"Content-Length: %d" % size) + body) in statuses


def test_after_15_seconds_a_silent_connection_is_closed_but_not_one_that_waits(site, serve):
    served = serve()
    with connect(served) as waiting:
        with stalled(served, "/api/search", q="swan"):
            waiting.sendall(b"GET /api/search?q=heron HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert served.get("/api/progress").status == 200  # so that has been read
            start = time.monotonic()
            with connect(served) as silent:
                assert silent.recv(1) == b""
            assert time.monotonic() - start > 14.9
        assert waiting.recv(12).endswith(b"200")


def test_requests_past_the_rate_are_refused_until_it_has_fallen(site, serve):
    served = serve("--max-rate", 5)
    start = time.monotonic()
    answers = [served.get("/api/nothing") for _ in range(100)]
    admitted = sum(answer.status == 404 for answer in answers)
    assert [answer.status for answer in answers[:5]] == [404] * 5
    assert admitted <= 5 + 5 * (time.monotonic() - start)
    refusal = next(answer for answer in answers if answer.status == 429)
    assert "--max-rate" in refusal.json()["error"] and refusal.headers["Retry-After"] == "1"
    time.sleep(0.25)
    assert served.get("/api/progress").status == 200


def test_a_slow_request_holds_up_no_other_kind_and_ends_at_its_deadline(site, serve):
    served = serve("--timeout", "3s")
    with stalled(served, "/api/search", q="swan"):
        start = time.monotonic()
        late = served.get("/api/search", q="heron")
        assert late.status == 503 and "--timeout of 3" in late.json()["error"]
        assert time.monotonic() - start > 2.9
        assert served.get("/api/progress").status == 200
        assert served.get("/api/page", url=site.url()).status == 200
    assert served.get("/api/search", q="heron").json()["matches"] == 1
    assert served.get("/api/search", q="egret").json()["matches"] == 0


def test_128_requests_may_wait_and_each_gets_its_own_response(site, serve):
    served = serve()
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(served)) for _ in range(128)]
        with stalled(served, "/api/search", q="swan"):
            for number, client in enumerate(clients):
                line = b"GET /api/search?q=w%d HTTP/1.0\r\nHost: localhost\r\n\r\n"
                client.sendall(line % (number % 50))
            assert served.get("/api/progress").status == 200  # so those have been read
            refusal = served.get("/api/search", q="heron")
            assert refusal.status == 503 and "128 requests" in refusal.json()["error"]
        for number, client in enumerate(clients):
            assert b'"query":"w%d"' % (number % 50) in client.makefile("rb").read()


def test_a_worker_that_dies_is_replaced_and_none_outlives_the_server(site, evcrawl, serve):
    served = serve()
    served.get("/api/search", q="heron")
    (first,) = workers(served)
    os.kill(first, signal.SIGSTOP)
    with connect(served) as client:
        client.sendall(b"GET /api/search?q=swan HTTP/1.0\r\nHost: localhost\r\n\r\n")
        assert served.get("/api/progress").status == 200  # so that has been read
        os.kill(first, signal.SIGKILL)
        assert b" 500 " in client.makefile("rb").readline()
    assert served.get("/api/search", q="heron").json()["matches"] == 1

    killed = Served(evcrawl)
    killed.get("/api/report")
    (orphan,) = workers(killed)
    os.kill(orphan, signal.SIGSTOP)
    killed.running.kill()
    wait_until(lambda: has_ended(orphan), "the worker's end")


def has_ended(pid):
    try:
        return "(zombie)" in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_clients_beyond_the_limit_wait_their_turn(site, serve, request):
    served = serve()
    with ExitStack() as crowd:
        for count in range(300):
            if count == 230:
                assert served.get("/api/progress").status == 200
            crowd.enter_context(connect(served))
        late = connect(served)
        request.addfinalizer(late.close)
        late.sendall(b"GET /api/progress HTTP/1.0\r\nHost: localhost\r\n\r\n")
        late.settimeout(0.5)
        with pytest.raises(TimeoutError):
            late.recv(1)
    late.settimeout(60)
    assert late.recv(12).endswith(b"200")


def test_a_client_may_leave_before_its_report_is_ready(site, evcrawl, serve):
    served = serve()
    for _ in range(5):
        with connect(served) as client:
            client.sendall(b"GET /report HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert served.get("/report").status == 200
    evcrawl.db.path.unlink()
    assert "does not exist" in served.get("/api/report").json()["error"]


def test_errors_at_the_start_name_their_cause(site, evcrawl, serve):
    for place in ["8080", "site.test:80", "127.0.0.1:70000", "::1:80", "127.0.0.1:"]:
        said = evcrawl.run("serve", "--listen", place, status=2).stderr
        assert "--listen" in said and place in said
    taken = f"127.0.0.1:{serve().port}"
    assert "in use" in evcrawl.run("serve", "--listen", taken, status=1).stderr
    assert "does not exist" in evcrawl.run("serve", "--db", "none.db", status=1).stderr
    for option in ["--timeout", "--max-rate"]:
        assert option in evcrawl.run("serve", option, 0, status=2).stderr
    assert "without a scheme" in evcrawl.run("serve", "--allow-host", "a:80", status=2).stderr
