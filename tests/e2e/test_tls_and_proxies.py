"""HTTPS against nginx, and proxies against tinyproxy."""

import base64
import subprocess

import pytest

from harness import Authority, assert_spaced, free_port, page
from harness.process import Daemon


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "root"
    folder.mkdir()
    (folder / "index.html").write_text('<a href="a.html">a</a>' + " " * 2000)
    (folder / "a.html").write_text("<title>A</title>")
    return folder


@pytest.fixture
def secure(nginx, root, dns, authority):
    """The URL of a site that nginx serves with TLS and gzip."""
    dns.add("site.test")
    return nginx(root, "gzip on;", authority.issue("site.test")).url(host="site.test")


def test_https_is_verified_against_cacert(evcrawl, secure, authority):
    evcrawl.run("crawl", secure, "--delay", 0, "--cacert", authority.certificate)
    assert evcrawl.db.page(secure + "a.html").title == "A"


@pytest.mark.parametrize("fault", ["unknown authority", "other name", "expired"])
def test_a_bad_certificate_gets_no_request(evcrawl, nginx, root, dns, authority, fault):
    dns.add("site.test")
    name = "other.test" if fault == "other name" else "site.test"
    server = nginx(root, certificate=authority.issue(name, expired=fault == "expired"))
    trust = [] if fault == "unknown authority" else ["--cacert", authority.certificate]
    result = evcrawl.crawl(server.url(host="site.test"), *trust, status=1)
    assert evcrawl.db.outcome(server.url(host="site.test")) == ("failed", "tls")
    assert "certificate" in result.stderr
    assert server.requests() == []


def test_each_host_is_asked_for_by_its_own_name(web, evcrawl, authority):
    sites = [web.site(host, tls=True) for host in ("a.test", "b.test", "127.0.0.1")]
    evcrawl.crawl(*(site.url() for site in sites), "--cacert", authority.certificate)
    assert [site.pages_asked() for site in sites] == [["/"]] * 3


def test_basic_authentication_against_nginx(evcrawl, nginx, root, authority):
    users = evcrawl.file("users", "ann:{PLAIN}open sesame\n")
    door = f'auth_basic staging; auth_basic_user_file "{users}";'
    url = nginx(root, door, authority.issue("127.0.0.1")).url()
    options = [url, "--cacert", authority.certificate, "--fresh"]
    evcrawl.crawl(*options, status=1)
    assert evcrawl.db.outcome(url) == ("fetched", 401)
    evcrawl.crawl(*options, "--user", "ann:open sesame")
    assert evcrawl.db.urls("status = 200") == {url, url + "a.html"}


@pytest.fixture
def tinyproxy(evcrawl):
    """It resolves names with the system's resolver, so it is only ever given addresses."""
    port = free_port()
    settings = f"Port {port}\nListen 127.0.0.1\nLogLevel Connect\nBasicAuth ann sesame42\n"
    command = ["stdbuf", "-oL", "tinyproxy", "-d", "-c", evcrawl.file("proxy.conf", settings)]
    daemon = Daemon(command, port, evcrawl.folder / "proxy.log")
    yield daemon
    daemon.stop()


@pytest.mark.parametrize("by", ["option", "environment"])
def test_http_and_https_through_a_proxy(web, evcrawl, nginx, root, authority, tinyproxy, by):
    plain = web.site("127.0.0.2", {"/": page("/100%?a=b\\c")})
    secure = nginx(root, certificate=authority.issue("127.0.0.1"))
    proxy = f"http://ann:sesame42@127.0.0.1:{tinyproxy.port}"
    result = evcrawl.run(
        *["crawl", plain.url(), secure.url(), "--delay", 0, "--cacert", authority.certificate],
        *(["--proxy", proxy] if by == "option" else []),
        env={"http_proxy": proxy, "HTTPS_PROXY": proxy} if by == "environment" else {},
    )
    assert len(evcrawl.db.urls("status = 200")) == 4
    assert plain.pages_asked() == ["/", "/100%?a=b\\c"]
    assert tinyproxy.output.read_text().count(f"GET {plain.url()}") == len(plain.requests) + len(
        plain.sitemap_guesses
    )
    assert f"CONNECT 127.0.0.1:{secure.port}" in tinyproxy.output.read_text()
    kept = result.stderr.encode() + evcrawl.db.path.read_bytes()
    assert b"sesame42" not in kept and base64.b64encode(b"ann:sesame42") not in kept


def test_a_proxy_that_refuses_or_is_down_is_not_bypassed(web, evcrawl, authority, tinyproxy):
    sites = [web.site("127.0.0.1", tls=tls) for tls in (False, True)]
    seeds = [site.url() for site in sites]
    crawls = {
        port: evcrawl.start_crawl(*seeds, "--proxy", f"127.0.0.1:{port}", "--db", f"{port}.db")
        for port in (tinyproxy.port, web.dead_port())
    }
    for port, crawl in crawls.items():
        assert "proxy" in crawl.wait(status=1).stderr
        assert [evcrawl.views(f"{port}.db").outcome(url) for url in seeds] == [
            ("failed", "proxy")
        ] * 2
    assert web.requests == []


def test_no_proxy_is_honoured(web, evcrawl):
    direct, proxied = web.site("direct.test"), web.site("proxied.test")
    variables = {"http_proxy": web.proxy, "no_proxy": "direct.test"}
    evcrawl.crawl(direct.url(), proxied.url(), env=variables)
    assert {(request.host, request.proxied) for request in web.requests} == {
        ("direct.test", False),
        ("proxied.test", True),
    }


def test_a_name_that_only_the_proxy_knows_is_paced_by_host(web, dns, evcrawl):
    site = web.site("intranet.test", {"/": page("/a")})
    dns.fail("intranet.test", code=3)
    result = evcrawl.crawl(site.url(), "--proxy", web.proxy, "--delay", "300ms")
    assert site.pages_asked() == ["/", "/a"]
    assert_spaced(site.requests, 0.3)
    assert "proxy" in result.stderr


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE", "SSL_CERT_DIR"])
def test_the_environment_names_the_authorities_as_for_curl(web, evcrawl, authority, variable):
    file = evcrawl.file("own.pem", authority.certificate.read_bytes())
    subprocess.run(["openssl", "rehash", evcrawl.folder], check=True)
    env = {variable: str(evcrawl.folder if variable == "SSL_CERT_DIR" else file)}
    url = web.site("site.test", tls=True).url()
    evcrawl.crawl(url, env=env)
    stranger = Authority(evcrawl.folder).issue("other.test")
    evcrawl.crawl(url, "--fresh", "--cacert", stranger, env=env, status=1)
    assert evcrawl.db.outcome(url) == ("failed", "tls")


def test_a_missing_file_of_authorities_is_named(evcrawl):
    result = evcrawl.crawl("https://site.test/", env={"SSL_CERT_FILE": "gone.pem"}, status=2)
    assert "SSL_CERT_FILE: cannot read gone.pem" in result.stderr


def test_http_proxy_in_capitals_is_ignored(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url(), env={"HTTP_PROXY": web.proxy})
    assert {request.proxied for request in site.requests} == {False}


@pytest.mark.parametrize("old_one", ["stops", "stays"])
def test_a_proxy_that_moves_is_followed(web, dns, evcrawl, old_one):
    def move(_request):
        dns.add("proxy.test", "127.0.0.3")
        if old_one == "stops":
            web.stop_listening("127.0.0.2", web.port)
        return page("/1")

    for address in "127.0.0.2", "127.0.0.3":
        web.site(address)
    dns.add("proxy.test", "127.0.0.2", ttl=1 if old_one == "stays" else 3600)
    site = web.site("site.test", {"/": move, "/1": page("/2"), "/2": page("/3")})
    delay = "600ms" if old_one == "stays" else "0"
    evcrawl.crawl(site.url(), "--proxy", f"proxy.test:{web.port}", "--delay", delay)
    assert site.pages_asked() == ["/", "/1", "/2", "/3"]
    assert site.requests[-1].address == "127.0.0.3"
