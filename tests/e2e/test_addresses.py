"""Name look-ups, and the rule on private addresses. Only loopback is ever named here: the other
private ranges are covered by the unit tests of address_is_private()."""

import socket

import pytest

from harness import page, redirect, text


def test_a_name_is_resolved_once_within_its_ttl(web, dns, evcrawl):
    site = web.site("site.test", {"/": page(*(f"/{n}" for n in range(10)))})
    other_port = web.site("site.test", port=web.new_port())
    evcrawl.crawl(site.url(), other_port.url())
    assert len(dns.lookups("site.test")) == 1


def test_failures_are_remembered_and_named(web, dns, evcrawl):
    dns.fail("servfail.test")
    dns.add("refusing.test")
    absent = [f"http://absent.test:{web.port}/{n}" for n in range(20)]
    servfail, refusing = "http://servfail.test/", f"http://refusing.test:{web.dead_port()}/"
    result = evcrawl.crawl(*absent, servfail, refusing, status=1)
    assert evcrawl.db.urls("state = 'failed' AND reason = 'dns'") == {*absent, servfail}
    assert evcrawl.db.outcome(refusing) == ("failed", "connect")
    assert len(dns.lookups("absent.test")) == 1
    assert "dns" in result.stderr and "connect" in result.stderr


def test_a_passing_dns_failure_is_retried(web, dns, evcrawl):
    site = web.site("site.test")
    dns.fail("site.test")
    crawl = evcrawl.start_crawl(site.url())
    crawl.wait_until(lambda: dns.lookups("site.test"))
    dns.add("site.test")
    crawl.wait()
    assert site.pages_asked() == ["/"]


@pytest.mark.parametrize("host", ["six.test", "::1"])
def test_ipv6(web, evcrawl, host):
    site = web.site(host, {"/": page("/a")}, address="::1")
    evcrawl.run("crawl", site.url(), "--delay", 0)
    assert evcrawl.db.urls("status = 200") == site.urls("/", "/a")
    assert evcrawl.db.column("SELECT address FROM hosts") == ["::1"]


def test_another_address_is_tried_when_the_first_refuses(web, dns, evcrawl):
    site = web.site("site.test", address="127.0.0.3")
    dns.add("site.test", "127.0.0.2", "127.0.0.3")
    evcrawl.crawl(site.url(), "--max-time", "8s")
    assert site.pages_asked() == ["/"]


def test_another_address_is_tried_when_the_first_is_silent(web, dns, evcrawl):
    site = web.site("site.test", address="127.0.0.3")
    dns.add("site.test", "127.0.0.2", "127.0.0.3")
    # With its backlog full, a listener drops what comes.
    with socket.create_server(("127.0.0.2", web.port), backlog=0) as full:
        with socket.create_connection(full.getsockname()):
            evcrawl.crawl(site.url(), "--timeout", "3s")
    assert site.pages_asked() == ["/"]


def test_a_name_with_a_final_dot(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(f"http://site.test.:{web.port}/")
    assert site.pages_asked() == ["/"]


def guarded_crawl(evcrawl, *args, **run):
    return evcrawl.run("crawl", "--delay", 0, "--scope", "any", *args, **run)


def test_a_typed_seed_opens_only_its_own_host_and_port(web, evcrawl):
    closed = [
        web.site("site.test", port=web.new_port()).url(),
        web.site("www.site.test").url(),
        web.site("inner.test", address="127.0.0.2").url(),
        web.site("six.test", address="::1").url(),
        web.site("127.0.0.1").url(),
        web.site("::1").url(),
        f"http://[::ffff:7f00:1]:{web.port}/",
    ]
    site = web.site("site.test", {"/": page("/a", "/go", *closed)})
    site.routes["/go"] = redirect(closed[0] + "redirected")
    site.routes["/robots.txt"] = text(f"Sitemap: {closed[2]}map.xml")
    result = guarded_crawl(evcrawl, site.url())
    assert web.requests == site.requests and site.pages_asked() == ["/", "/a", "/go"]
    private = evcrawl.db.urls("state = 'skipped' AND reason = 'private'")
    assert private == {*closed, closed[0] + "redirected"}
    assert "--allow-private" in result.stderr


def test_neither_the_seed_nor_its_robots_txt_redirects_to_a_private_address(web, evcrawl):
    inner = web.site("inner.test")
    moved = web.site("moved.test", {"/": redirect(inner.url())})
    robots = web.site("robots.test", {"/robots.txt": redirect(inner.url("/robots.txt"))})
    guarded_crawl(evcrawl, moved.url(), robots.url(), status=None)
    assert moved.pages_asked() == ["/"] and robots.asked()
    assert inner.asked() == []


def test_a_list_opens_nothing_until_it_is_allowed(web, evcrawl):
    site = web.site("site.test")
    guarded_crawl(evcrawl, "-i", evcrawl.file("list", site.url()), status=1)
    assert site.asked() == []
    assert evcrawl.db.outcome(site.url()) == ("skipped", "private")
    guarded_crawl(evcrawl, "--allow-private")
    assert site.pages_asked() == ["/"]


def test_a_changed_dns_answer_opens_no_other_address(web, evcrawl):
    site = web.site("site.test", {"/": page("/a")})
    guarded_crawl(evcrawl, site.url(), "--max-pages", 1)
    moved = web.site("site.test", address="127.0.0.2")
    guarded_crawl(evcrawl, site.url(), "--max-pages", 9)
    assert moved.asked() == []
    assert evcrawl.db.outcome(site.url("/a")) == ("skipped", "private")


def test_the_rule_holds_behind_a_proxy_and_for_probes(web, evcrawl):
    inner = web.site("inner.test")
    site = web.site("site.test", {"/": page(inner.url(), body=f'<img src="{inner.url("/i")}">')})
    options = ["--proxy", web.proxy, "--check", "external,assets"]
    evcrawl.run("crawl", site.url(), "--delay", 0, *options)
    assert site.pages_asked() == ["/"] and inner.asked() == []


def test_only_a_typed_seed_is_resolved_with_the_search_domains(web, dns, evcrawl):
    linked = f"http://tracker:{web.port}/"
    wiki = web.site("wiki", {"/": page(linked)})
    dns.fail("wiki", code=3)
    dns.add("*.corp.test")
    evcrawl.crawl(wiki.url(), "--scope", "any", env={"LOCALDOMAIN": "corp.test"})
    assert evcrawl.db.outcome(wiki.url()) == ("fetched", 200)
    assert evcrawl.db.outcome(linked) == ("failed", "dns")
