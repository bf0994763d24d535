"""Our own lack of DNS or of descriptors is never recorded as a site's failure."""

import os
import resource
import socket
import subprocess
import time

import pytest
from fault_rig import last_line, readers, serve_orchard, steady

from harness import page
from harness.dns import REFUSED, SERVFAIL


def host_list(web, evcrawl, count, **site):
    web.site("*.test", default=page(), **site)
    scheme, port = ("https", web.tls_port) if site.get("tls") else ("http", web.port)
    return evcrawl.file("list", "".join(f"{scheme}://h{n}.test:{port}/\n" for n in range(count)))


def outcomes(evcrawl):
    return evcrawl.db.query("SELECT state, status, count(*) FROM pages GROUP BY 1, 2")


@pytest.fixture
def closed_port():
    """A connected socket holds its port, but the kernel refuses anybody else's packets to it."""
    with socket.socket(type=socket.SOCK_DGRAM) as holder:
        holder.bind(("127.0.0.1", 0))
        holder.connect(holder.getsockname())
        yield "%s:%d" % holder.getsockname()


@pytest.mark.parametrize("fault", ["absent", None, REFUSED], ids=["absent", "silent", "refusing"])
def test_without_dns_a_crawl_says_so_and_fails_no_host(web, dns, evcrawl, closed_port, fault):
    seeds = host_list(web, evcrawl, 50)
    by_address = web.site("127.0.0.1", {"/": page("/a")})
    dns.go_down(None if fault == "absent" else fault)
    server = closed_port if fault == "absent" else dns.server
    result = evcrawl.crawl(by_address.url(), "-i", seeds, "--dns-server", server, status=1)
    assert "the DNS server does not answer" in last_line(result)
    assert outcomes(evcrawl) == [("fetched", 200, 2), ("queued", None, 50)]
    dns.come_back()
    evcrawl.crawl()
    assert outcomes(evcrawl) == [("fetched", 200, 52)]


def test_a_crawl_waits_for_a_dns_server_that_goes_away(web, dns, evcrawl):
    def links_once_dns_is_down(_request):
        dns.go_down(SERVFAIL)
        return page("/more", *(f"http://h{n}.test:{web.port}/" for n in range(50)))

    web.site("*.test", default=page())
    first = web.site("first.test", {"/": links_once_dns_is_down})
    dns.add("first.test", ttl=0)
    crawl = evcrawl.start_crawl(first.url(), "--scope", "any")
    # A broken name is given up after three look-ups, each of which c-ares tries three times.
    crawl.wait_until(lambda: len(dns.lookups("h0.test")) > 9, "a fourth look-up")
    assert "the DNS server has stopped answering" in crawl.stderr
    assert "/more" in first.asked()
    dns.come_back()
    assert "answers again" in crawl.wait().stderr
    assert outcomes(evcrawl) == [("fetched", 200, 52)]


def test_a_server_that_knows_only_inside_names_is_not_down(web, dns, evcrawl):
    site = web.site("site.test", {"/": page("http://outside.example/")})
    dns.fail("", REFUSED)
    dns.fail("outside.example", REFUSED)
    assert "DNS server" not in evcrawl.crawl(site.url(), "--check", "external").stderr
    assert evcrawl.db.outcome("http://outside.example/") == ("failed", "dns")


def test_a_server_that_has_only_denied_names_is_not_down(dns, evcrawl):
    dns.fail("", REFUSED)
    dns.fail("broken.test")
    result = evcrawl.crawl("http://unknown.test/", "http://broken.test/", status=1)
    assert "DNS server" not in result.stderr
    assert outcomes(evcrawl) == [("failed", None, 2)]


def test_a_proxy_needs_no_dns_of_ours(web, dns, evcrawl):
    site = web.site("site.test")
    dns.go_down(REFUSED)
    evcrawl.crawl(site.url(), "--proxy", web.proxy)
    assert site.pages_asked() == ["/"]


def test_a_recrawl_without_dns_keeps_its_pages_due(web, dns, evcrawl):
    site = web.site("site.test", {"/": page("/a")})
    evcrawl.crawl(site.url())
    before = evcrawl.db.snapshot()
    dns.go_down(REFUSED)
    assert "DNS server" in last_line(evcrawl.run("recrawl", "--all", status=1))
    dns.come_back()
    web.forget_requests()
    evcrawl.run("recrawl")
    assert sorted(site.pages_asked()) == ["/", "/a"]
    assert evcrawl.db.snapshot() == before


@pytest.mark.parametrize("inherited", [0, 100])
def test_a_crawl_with_few_descriptors_is_whole_or_refused(web, evcrawl, authority, inherited):
    seeds = host_list(web, evcrawl, 12, tls=True)
    options = ["-i", seeds, "--cacert", authority.certificate]
    options += ["--warc", "a.warc.gz", "--warc-size", "1K"]
    held = [os.open(os.devnull, os.O_RDONLY) for _ in range(inherited)]
    least = max(held, default=0) + 1
    statuses = set()
    for limit in (least + 15, least + 26, least + 36):
        under = ["prlimit", f"--nofile={limit}"]
        result = evcrawl.crawl(*options, under=under, pass_fds=held, status=None)
        statuses.add(result.status)
        assert "open files" in result.stderr
        if result.status == 0:
            assert outcomes(evcrawl) == [("fetched", 200, 12)]
            subprocess.run("rm crawl.db* a*.warc*", shell=True, cwd=evcrawl.folder, check=True)
        assert [path.name for path in evcrawl.folder.iterdir()] == ["list"]
    for fd in held:
        os.close(fd)
    assert 0 in statuses and (inherited or 1 in statuses)


def test_descriptors_that_run_out_for_a_while_fail_no_page(web, evcrawl):
    def starve(_request):
        resource.prlimit(crawl.pid, resource.RLIMIT_NOFILE, (1, usual[1]))
        return page(*(f"http://127.0.1.{n}:{web.port}/" for n in range(1, 201)))

    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    for n in range(1, 201):
        web.site(f"127.0.1.{n}")
    first = web.site("127.0.0.1", {"/": starve})
    crawl = evcrawl.start_crawl(first.url(), "--scope", "any")
    crawl.wait_until(first.pages_asked)
    time.sleep(2)
    assert len(web.requests) == 2
    resource.prlimit(crawl.pid, resource.RLIMIT_NOFILE, usual)
    crawl.wait()
    assert outcomes(evcrawl) == [("fetched", 200, 201)]


def test_other_commands_with_few_descriptors_are_right_or_say_why(web, evcrawl):
    site = serve_orchard(web)
    evcrawl.crawl(site.url(), "--text")
    evcrawl.run("analyze", plain=True)
    writers = [["export", "-o", "graph.mtx"], ["merge", "-o", "all.db", "crawl.db"]]
    for command in readers(site) + writers:
        usual = steady(command, evcrawl.run(*command, plain=True))
        for limit in (5, 7, 16):
            under = ["prlimit", f"--nofile={limit}"]
            result = evcrawl.run(*command, under=under, plain=True, status=None)
            if result.status == 0 or limit == 16:
                assert steady(command, result) == usual, (command, limit, result.stderr)
            else:
                assert result.status == 1 and "open files" in last_line(result), (command, limit)
