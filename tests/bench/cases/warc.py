"""Archiving the JDK's API manual, against wget --warc-file."""

from pathlib import Path

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, WGET2_SAW_ERROR_PAGE, Crawlers, unpaced
from ..measure import Sample
from ..servers import WebServer
from ..table import print_samples

ROOT = Path("/usr/share/doc/openjdk-17-doc/api")
START = "http://127.0.0.1/index.html"
SIZE = "archive MB"

# wget must save a page to read its links; it deletes each at once.
WGET = [
    *"wget --no-config --quiet --recursive --level=inf --delete-after --no-directories".split(),
    *"--no-hsts --follow-tags=a,area,frame,iframe".split(),
]
WGET_WARC = "--warc-file=site --warc-cdx --no-warc-keep-log".split()


def with_archive_size(bench: Bench, sample: Sample) -> Sample:
    sample.extra[SIZE] = sum(path.stat().st_size for path in bench.folder.glob("site*.gz")) / 1e6
    for path in bench.folder.glob("site*.*"):
        path.unlink()
    return sample


def run(bench: Bench) -> None:
    server = WebServer(bench, ROOT)
    crawlers = Crawlers(bench, server)
    statuses = (0, WGET2_SAW_ERROR_PAGE)
    ours, ours_plain, peer, peer_plain = bench.in_turn(
        lambda: with_archive_size(
            bench, crawlers.evcrawl(*unpaced(1), "--warc", "site.warc.gz", START)
        ),
        lambda: crawlers.evcrawl(*unpaced(1), START),
        lambda: with_archive_size(bench, crawlers.other([*WGET, *WGET_WARC, START], statuses)),
        lambda: crawlers.other([*WGET, START], statuses),
    )
    server.stop()
    print_samples(
        {"evcrawl --warc": ours, "evcrawl": ours_plain, "wget --warc": peer, "wget": peer_plain}
    )
    bench.at_most("CPU against wget", ours.cpu / peer.cpu, 0.5)
    added = (ours.cpu - ours_plain.cpu) / (peer.cpu - peer_plain.cpu)
    bench.at_most("CPU that the archive adds, against wget", added, 0.5)
    bench.at_most(TURN, ours.extra[TURN], TURN_TARGET)
