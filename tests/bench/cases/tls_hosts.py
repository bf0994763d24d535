"""2,000 hosts of five gzipped pages over TLS, against wget2.

Each host has a certificate of its own, sent with that of an intermediate authority. The server
fixes the version and the curve, so that every tool does the same work, and offers HTTP/2.
"""

import gzip
from functools import partial
from pathlib import Path

from harness.tls import Authority

from ..context import Bench
from ..crawlers import Crawlers, unpaced, write_list
from ..floor import floor_of, race
from ..pages import HostList

HOSTS = 2000
GZIP_LEVEL = 1  # nginx's default


def write_chains(root: Authority, folder: Path, names: list[str]) -> None:
    folder.mkdir()
    issuer = root.intermediate()
    for name in names:
        chain = issuer.issue(name).read_bytes() + issuer.certificate.read_bytes()
        (folder / f"{name}.pem").write_bytes(chain)


def write_gzipped(page: Path) -> Path:
    path = page.with_suffix(".gz")
    path.write_bytes(gzip.compress(page.read_bytes(), GZIP_LEVEL))
    return path


def run(bench: Bench) -> None:
    hosts = HostList(bench, bench.scaled(HOSTS), pages=5, size=60_000)
    root, chains = Authority(bench.folder), bench.folder / "chains"
    write_chains(root, chains, hosts.names)
    directives = f"""
        listen 443 ssl http2 backlog=16384;
        ssl_protocols TLSv1.2;
        ssl_ecdh_curve X25519:prime256v1;
        ssl_prefer_server_ciphers on;
        ssl_certificate "{chains}/$ssl_server_name.pem";
        ssl_certificate_key "{chains}/$ssl_server_name.pem";
        gzip on;
        gzip_comp_level {GZIP_LEVEL};"""
    crawlers = Crawlers(bench, hosts.serve(0, directives), hosts.page_count)
    seeds = write_list(bench, hosts.seeds("https"))
    paths = ["/robots.txt", *hosts.paths]
    urls = [f"https://{name}{path}" for name in hosts.names for path in paths]
    bodies = [write_gzipped(page) for page in hosts.bodies] * len(hosts.names)

    wget2_options = [f"--ca-certificate={root.certificate}", "--no-ocsp-stapling", "-i", str(seeds)]
    peers = {
        f"wget2, {threads} threads, {http}": partial(crawlers.wget2, threads, http, *wget2_options)
        for threads in (4, 32)
        for http in ("--http2", "--no-http2")
    }
    race(
        bench,
        partial(crawlers.evcrawl, *unpaced(1), "--cacert", root.certificate, "-i", seeds),
        peers,
        floor_of(bench, crawlers, urls, bodies, root.certificate),
    )
