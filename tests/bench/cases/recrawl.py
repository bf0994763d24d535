"""A pass of recrawl over the unchanged JDK manual, against its first crawl."""

from pathlib import Path

from ..context import Bench
from ..crawlers import Crawlers, unpaced
from ..measure import Sample
from ..servers import WebServer
from ..table import print_samples


def run(bench: Bench) -> None:
    server = WebServer(bench, Path("/usr/share/doc/openjdk-17-doc/api"))
    crawlers = Crawlers(bench, server)

    def crawl() -> Sample:
        sample = crawlers.evcrawl(*unpaced(8), "http://127.0.0.1/index.html")
        requests.append(len(server.hits()))
        return sample

    def recrawl() -> Sample:
        server.forget()
        sample = bench.measure([bench.evcrawl, "recrawl", "--quiet", "--all"])
        hits = server.hits()
        if len(hits) != requests[-1] or any(hit.is_page for hit in hits):
            raise RuntimeError("the pass did not ask conditionally for exactly the crawl's URLs")
        return sample

    requests: list[int] = []
    first, again, once_more = bench.in_turn(crawl, recrawl, recrawl)
    print_samples({"crawl": first, "recrawl --all": again, "and again": once_more})
    bench.at_most("CPU against the first crawl", max(again.cpu, once_more.cpu) / first.cpu, 0.5)
