"""Sixty hosts with one page each that breaks gumbo or is slow to read: the loop must go on."""

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, unpaced, write_list
from ..servers import WebServer
from ..table import print_samples

HOSTS = 60
MEGABYTE = 1_000_000
PAGES = [
    "<table><svg><desc><![CDATA[x]]>y",
    "<div>" * MEGABYTE,
    "<p " + " ".join(f"a{n}" for n in range(100_000)) + "><frameset>",
    "<p>" + "".join(f"<b id={n}>" for n in range(1000)) + "<p>x" * 2000,
    "<span>" * 600_000 + "<frameset>",
    "<p>x" * 4 * MEGABYTE,
    "<i></i>" * 2 * MEGABYTE,
    "&lt" * 2 * MEGABYTE,
    "<table>" + "<tr>x" * MEGABYTE,
    "<b><p></b></p>" * 400_000,
]


def run(bench: Bench) -> None:
    root = bench.folder / "site"
    root.mkdir()
    hosts = [f"127.0.1.{n + 1}" for n in range(max(bench.scaled(HOSTS), len(PAGES)))]
    for number, host in enumerate(hosts):
        (root / f"{host}.html").write_text(PAGES[number % len(PAGES)])
    server = WebServer(bench, root, "location = / { try_files /$host.html =404; }")
    seeds = write_list(bench, (f"http://{host}/" for host in hosts))
    sample = Crawlers(bench, server, len(hosts)).evcrawl(*unpaced(1), "-i", seeds)
    print_samples({"evcrawl": sample})
    bench.at_most(TURN, sample.extra[TURN], TURN_TARGET)
