"""A race against wget2 at its best, beside the work that no crawler on libcurl can avoid."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterable, Mapping

from .context import Bench
from .crawlers import TURN, TURN_TARGET, Crawlers
from .measure import Sample
from .table import number, print_samples

Run = Callable[[], Sample]


@dataclass
class Floor:
    fetch: Run  # the same transfers by bare libcurl
    inflate: Run


def floor_of(
    bench: Bench, crawlers: Crawlers, urls: Iterable[str], bodies: Iterable[Path], ca_file: Path
) -> Floor:
    url_list, body_list = bench.folder / "urls.txt", bench.folder / "bodies.txt"
    url_list.write_text("".join(f"{url}\n" for url in urls))
    body_list.write_text("".join(f"{path}\n" for path in bodies))
    return Floor(
        partial(crawlers.other, [bench.build / "bare-fetch", ca_file, url_list]),
        partial(bench.measure, [bench.build / "bare-inflate", body_list]),
    )


def race(bench: Bench, evcrawl: Run, peers: Mapping[str, Run], floor: Floor) -> None:
    """Each of `peers` is wget2 with other options. The one that takes least CPU in a trial runs."""
    evcrawl()  # sets the pages that the others must fetch, and lets --serve begin at once
    trials = {name: run() for name, run in peers.items()}
    best = min(trials, key=lambda name: trials[name].cpu)
    ours, trials[best], fetch, inflate = bench.in_turn(
        evcrawl, peers[best], floor.fetch, floor.inflate
    )
    print_samples({"evcrawl": ours, **trials, "bare libcurl": fetch, "inflating alone": inflate})
    print(f"         CPU against the floor: {number(ours.cpu / (fetch.cpu + inflate.cpu))}")
    bench.at_most("CPU against wget2", ours.cpu / trials[best].cpu, 0.5)
    bench.at_most(TURN, ours.extra[TURN], TURN_TARGET)
