"""Sites and states for the tests of search and serve, and their output as Python values."""

from __future__ import annotations

import fcntl
import json
import os
import random
import signal
import struct
from contextlib import contextmanager
from typing import Any, Iterator, Mapping

from harness import Evcrawl, Reply, Route, Site, Web, page
from harness.browser import Served

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def filler(seed: object, count: int) -> str:
    """Words that no test searches for, and that differ with the seed."""
    chance = random.Random(str(seed))
    return " ".join("".join(chance.choices(SYLLABLES, k=4)) for _ in range(count))


def crawl_site(
    web: Web, evcrawl: Evcrawl, pages: Mapping[str, Route], *options: str, text: bool = True
) -> Site:
    """A string stands for a page with that body. The home page links to all the others."""
    routes = {
        path: page(body=route) if isinstance(route, str) else route for path, route in pages.items()
    }
    home: Reply = page(*routes)
    site = web.site("site.test", {"/": home, **routes})
    evcrawl.crawl(site.url(), *options, *(["--text"] if text else []))
    return site


def hits(evcrawl: Evcrawl, *arguments: object, **run: Any) -> list[dict[str, Any]]:
    output = evcrawl.run("search", "--json", *arguments, **run).output
    return [json.loads(line) for line in output.splitlines()]


def found(evcrawl: Evcrawl, *arguments: object, **run: Any) -> list[str]:
    """The paths of the results, best first."""
    return ["/" + hit["url"].split("/", 3)[3] for hit in hits(evcrawl, *arguments, **run)]


def highlighted(hit: Mapping[str, Any]) -> list[str]:
    return [hit["snippet"][start:end] for start, end in hit["highlights"]]


@contextmanager
def as_if_crawling(evcrawl: Evcrawl) -> Iterator[None]:
    """Holds the lock of the database's one writer."""
    with open(evcrawl.db.path, "r+b") as file:
        lock = struct.pack("hhqqi4x", fcntl.F_WRLCK, os.SEEK_SET, 1 << 62, 1, 0)
        fcntl.fcntl(file, fcntl.F_OFD_SETLK, lock)
        yield


def workers(served: Served) -> list[int]:
    with open(f"/proc/{served.running.pid}/task/{served.running.pid}/children") as file:
        return [int(word) for word in file.read().split()]


@contextmanager
def stalled(served: Served, path: str, **query: object) -> Iterator[None]:
    """Makes that kind of page endlessly slow. It must not have been asked for yet."""
    before = set(workers(served))
    assert served.get(path, **query).status == 200
    (worker,) = set(workers(served)) - before
    os.kill(worker, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(worker, signal.SIGCONT)
