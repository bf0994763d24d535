"""The list of 5,000 hosts over HTTPS, against bare handshakes and transfers."""

from harness.tls import Authority

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, unpaced, write_list
from ..measure import Sample
from ..pages import PARENT_DOMAIN, HostList
from ..table import print_samples

HOSTS = 5000


def run(bench: Bench) -> None:
    hosts = HostList(bench, bench.scaled(HOSTS), pages=5, size=60_000)
    authority = Authority(bench.folder)
    certificate = authority.issue(f"*.{PARENT_DOMAIN}")
    tls = f"""
        listen 443 ssl backlog=16384;
        ssl_certificate "{certificate}";
        ssl_certificate_key "{certificate}";"""
    seeds = write_list(bench, hosts.seeds("https"))
    urls = bench.folder / "urls.txt"
    paths = ["/robots.txt", *hosts.paths]
    urls.write_text("".join(f"https://{name}{path}\n" for name in hosts.names for path in paths))

    def crawl() -> Sample:
        server = hosts.serve(0.2, tls)
        crawlers = Crawlers(bench, server, hosts.page_count)
        sample = crawlers.evcrawl(*unpaced(1), "--cacert", authority.certificate, "-i", seeds)
        server.stop()
        return sample

    def fetch() -> Sample:
        """It makes one request at a time, so its server answers without delay."""
        server = hosts.serve(0, tls)
        crawlers = Crawlers(bench, server, hosts.page_count)
        sample = crawlers.other([bench.build / "bare-fetch", authority.certificate, urls])
        server.stop()
        return sample

    ours, bare = bench.in_turn(crawl, fetch)
    print_samples({"evcrawl": ours, "bare libcurl": bare})
    bench.at_most("CPU against bare libcurl", ours.cpu / bare.cpu, 1.5)
    bench.at_most(TURN, ours.extra[TURN], TURN_TARGET)
