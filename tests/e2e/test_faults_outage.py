"""A lost network or a suspend is waited out and blamed on no site. One unreachable site is neither.

The servers' addresses lie on loopback in the test's own network. Taking one away takes its route.
"""

import signal
import time

import pytest

from harness import Reply, hang, in_turn, page, raw, text
from harness.namespace import ip, replace_file

NEAR, FAR = "10.1.0.1", "10.1.0.2"
HALF_A_PAGE = b'<a href="/a">a</a>'


def outcomes(evcrawl):
    return evcrawl.db.query("SELECT state, reason, status, count(*) FROM pages GROUP BY 1, 2, 3")


def doubts(evcrawl):
    return dict(evcrawl.db.query("SELECT url, cause FROM doubt JOIN url USING (id)"))


def connect(*addresses):
    for address in addresses:
        ip(f"address add {address}/32 dev lo")


def disconnect(*addresses):
    for address in addresses:
        ip(f"address del {address}/32 dev lo")


def add_dead_end():
    """A route that stays when the addresses go, on which packets vanish without an error."""
    ip("link add out type veth peer name void")
    ip("link set out up")
    ip("link set void up")
    ip("address add 10.1.0.100/24 dev out")
    for address in NEAR, FAR:
        ip(f"neighbour add {address} lladdr 02:00:00:00:00:01 dev out")


def site_that_waits(web, host, address):
    """Its page /wait sends half of its body the first time. It has three pages in all."""
    connect(address)
    half = hang(Reply().head(1000) + HALF_A_PAGE)
    routes = {"/": page("/wait"), "/wait": in_turn(half, page("/last"))}
    return web.site(host, routes, address=address)


def start_until_waiting(evcrawl, *sites):
    crawl = evcrawl.start_crawl(*(site.url() for site in sites), "--timeout", "2s")
    crawl.wait_until(lambda: all("/wait" in site.asked() for site in sites))
    return crawl


def await_warning(crawl):
    crawl.wait_until(lambda: "the network is unreachable" in crawl.stderr, "the warning")


@pytest.mark.own_network
@pytest.mark.parametrize("how", ["no route", "no link", "silence"])
def test_a_lost_network_is_waited_out(web, evcrawl, how):
    if how != "no route":
        add_dead_end()
    sites = [site_that_waits(web, "near.test", NEAR), site_that_waits(web, "far.test", FAR)]
    crawl = start_until_waiting(evcrawl, *sites)
    disconnect(NEAR, FAR)
    if how == "no link":
        ip("link set void down")
    await_warning(crawl)
    assert ("no route" in crawl.stderr) == (how != "silence")
    connect(NEAR, FAR)
    crawl.wait()
    assert outcomes(evcrawl) == [("fetched", None, 200, 6)]


@pytest.mark.own_network
def test_silence_of_the_only_site_and_of_dns_is_a_lost_network(web, dns, evcrawl):
    add_dead_end()
    crawl = start_until_waiting(evcrawl, site_that_waits(web, "near.test", NEAR))
    disconnect(NEAR)
    dns.go_down(2)
    await_warning(crawl)
    connect(NEAR)
    dns.come_back()
    crawl.wait()
    assert outcomes(evcrawl) == [("fetched", None, 200, 3)]


@pytest.mark.own_network
def test_without_a_network_a_crawl_stops_and_can_be_resumed(web, evcrawl):
    connect(NEAR)
    site = web.site("near.test", {"/": page("/a", "/b")}, address=NEAR)
    evcrawl.crawl(site.url(), "--max-pages", 1)
    disconnect(NEAR)
    result = evcrawl.crawl("--max-pages", 9, status=1)
    assert "the network has been unreachable" in result.stderr and "Finished" not in result.stderr
    assert outcomes(evcrawl) == [("fetched", None, 200, 1), ("queued", None, None, 2)]
    connect(NEAR)
    evcrawl.crawl()
    assert outcomes(evcrawl) == [("fetched", None, 200, 3)]


@pytest.mark.own_network
def test_hosts_out_of_reach_are_no_outage(web, dns, evcrawl):
    add_dead_end()
    connect(NEAR)
    others = {"v6": "2001:db8::1", "unrouted": "10.2.0.1", "silent": FAR}
    for name, address in others.items():
        dns.add(f"{name}.test", address)
    urls = {name: f"http://{name}.test/" for name in others}
    site = web.site("near.test", {"/": page(*urls.values())}, address=NEAR)
    result = evcrawl.crawl(site.url(), "--check", "external", "--timeout", "500ms")
    assert "network" not in result.stderr
    assert [evcrawl.db.outcome(url) for url in urls.values()] == [
        ("failed", "connect"),
        ("failed", "connect"),
        ("failed", "timeout"),
    ]
    assert doubts(evcrawl) == {
        urls["v6"]: "it has only IPv6 addresses, which this machine cannot reach",
        urls["unrouted"]: "this machine has no route to its address",
    }


@pytest.mark.own_network
def test_the_only_site_falling_silent_is_no_outage(web, evcrawl):
    add_dead_end()
    site = site_that_waits(web, "near.test", NEAR)
    site.routes["/wait"] = hang(Reply().head(1000))
    crawl = start_until_waiting(evcrawl, site)
    disconnect(NEAR)
    assert "network" not in crawl.wait().stderr
    assert evcrawl.db.page(site.url("/wait")).reason == "timeout"


@pytest.mark.parametrize("ending", ["none", "close", "close without a length"])
def test_a_page_that_arrives_during_a_suspend_is_fetched_again(web, evcrawl, ending):
    def suspend(_request):
        crawl.process.send_signal(signal.SIGSTOP)
        head = Reply().head(None if ending == "close without a length" else 1000)
        return (hang if ending == "none" else raw)(head + HALF_A_PAGE)

    routes = {"/robots.txt": text("", delay=0.2), "/": in_turn(suspend, page("/a", "/b"))}
    site = web.site("site.test", routes)
    crawl = evcrawl.start_crawl(site.url(), "--timeout", "2s")
    crawl.wait_until(site.pages_asked)
    time.sleep(2.2)
    crawl.process.send_signal(signal.SIGCONT)
    crawl.wait()
    assert outcomes(evcrawl) == [("fetched", None, 200, 3)]


@pytest.mark.own_network
@pytest.mark.parametrize("file", ["resolv.conf", "hosts"])
def test_changed_resolver_settings_are_followed(web, dns, evcrawl, file):
    def links_after_a_move(_request):
        # Only the new search domain, or the new line, leads anywhere.
        settings.write_text("search new.test\n" if file == "resolv.conf" else "127.0.0.1 second\n")
        return page(delay=0.2)

    settings = evcrawl.file(file, "")
    replace_file(f"/etc/{file}", settings)
    first = web.site("first.test", {"/": links_after_a_move})
    second = web.site("second")
    dns.add("second.new.test")
    dns.fail("second")
    evcrawl.crawl(first.url(), second.url())
    assert second.pages_asked() == ["/"]


@pytest.mark.own_network
def test_a_new_name_server_is_followed(web, dns, evcrawl, server_thread):
    def move(_request):
        old.go_down(None)
        settings.write_text("nameserver 127.0.0.3\n")
        return page(second.url())

    old, new = (type(dns)(server_thread, (f"127.0.0.{n}", 53)) for n in (2, 3))
    settings = evcrawl.file("resolv.conf", "nameserver 127.0.0.2\n")
    replace_file("/etc/resolv.conf", settings)
    first, second = web.site("first.test", {"/": move}), web.site("second.test")
    old.add("first.test")
    new.add("second.test")
    evcrawl.dns_server = None
    evcrawl.crawl(first.url(), "--scope", "any")
    assert second.pages_asked() == ["/"]
