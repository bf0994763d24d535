"""HTTP/2 is spoken to a server that refuses HTTP/1.1, with the same pacing, limits and archives."""

import pytest

from harness import assert_spaced, free_port
from harness.process import Daemon
from harness.warc import read_warc

ONLY_HTTP2 = """
const pem = require("fs").readFileSync(process.argv[1]);
require("http2").createSecureServer({ key: pem, cert: pem }, (request, response) => {
    response.writeHead(200, { "content-type": "text/html" });
    response.end(`<title>${request.url}</title><a href="/a">a</a>`);
}).listen(process.argv[2], "127.0.0.1");
"""


@pytest.fixture
def start(nginx, tmp_path_factory, authority):
    """Starts an nginx that offers HTTP/2, and answers HTTP/1.1 with `refusal` if that is given."""
    root = tmp_path_factory.mktemp("root")
    (root / "robots.txt").write_text("User-agent: *\nDisallow: /hidden")
    (root / "index.html").write_text('<a href="big.html">big</a><a href="hidden">hidden</a>')
    (root / "big.html").write_text("<title>Big</title>" + "<p>words" * 50_000)

    def run(refusal=None, http2=True):
        rule = f'if ($server_protocol != "HTTP/2.0") {{ return {refusal}; }}' if refusal else ""
        return nginx(root, rule, authority.issue("127.0.0.1"), http2=http2)

    return run


def test_a_server_that_takes_both_gets_http1(evcrawl, start, authority):
    server = start()
    evcrawl.crawl(server.url(), "--cacert", authority.certificate)
    assert {request.protocol for request in server.requests()} == {"HTTP/1.1"}


@pytest.mark.parametrize("refusal", [426, 505, 444])
def test_a_server_that_refuses_http1_gets_http2(evcrawl, start, authority, refusal):
    server = start(refusal)
    options = ["--delay", "200ms", "--max-size", "100K", "--warc", "a.warc.gz"]
    evcrawl.crawl(server.url(), "--cacert", authority.certificate, *options)
    assert evcrawl.db.outcome(server.url()) == ("fetched", 200)
    assert evcrawl.db.outcome(server.url("/big.html")) == ("fetched", "truncated")
    assert evcrawl.db.outcome(server.url("/hidden")) == ("skipped", "robots")
    assert [request.protocol for request in server.requests()].count("HTTP/1.1") == 1
    assert_spaced(server.requests(), 0.2)

    records = [each for each in read_warc(evcrawl.folder / "a.warc.gz") if each.type != "warcinfo"]
    assert {record.fields["WARC-Protocol"] for record in records} == {"h2"}
    first_lines = {each.head[0].strip() for each in records if each.url == server.url()}
    assert first_lines == {"GET / HTTP/1.1", "HTTP/1.1 200"}


def test_a_refusal_stands_if_the_server_lacks_http2(evcrawl, start, authority):
    server = start(426, http2=False)
    evcrawl.crawl(server.url(), "--cacert", authority.certificate, status=1)
    assert evcrawl.db.page(server.url()).status == 426
    assert len(server.requests()) <= 6


def test_a_server_that_speaks_only_http2(evcrawl, authority):
    port = free_port()
    command = ["node", "-e", ONLY_HTTP2, authority.issue("127.0.0.1"), str(port)]
    server = Daemon(command, port, evcrawl.folder / "node.log")
    try:
        evcrawl.crawl(f"https://127.0.0.1:{port}/", "--cacert", authority.certificate)
    finally:
        server.stop()
    assert evcrawl.db.page(f"https://127.0.0.1:{port}/a").title == "/a"
