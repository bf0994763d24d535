"""A web of linked hosts, and nodes that crawl it together."""

from __future__ import annotations

import asyncio
import json
import random
from collections import Counter
from typing import Any, Sequence

from harness import (
    Evcrawl,
    Reply,
    Request,
    Result,
    Running,
    Site,
    Views,
    Web,
    page,
    redirect,
    status,
    text,
)


def linked_hosts(web: Web, hosts: int, pages: int, addresses: int = 1) -> list[Site]:
    """Every host is reachable from the first, and every page from its host's first."""
    rng = random.Random(hosts * pages)
    sites = [web.site(f"h{i}.test", address=f"127.0.0.{1 + i % addresses}") for i in range(hosts)]

    def anywhere() -> str:
        return rng.choice(sites).url(f"/p{rng.randrange(pages)}")

    for i, site in enumerate(sites):
        site.routes["/robots.txt"] = text("User-agent: *\nDisallow: /private\nSitemap: /map")
        site.routes["/map"] = text(site.url("/orphan"))
        site.routes["/moved"] = redirect(anywhere())
        site.routes["/gone"] = status(404)
        onward = [other.url() for other in sites[2 * i + 1 : 2 * i + 3]]
        site.routes["/"] = page("/p0", "/moved", "/gone", "/private", *onward, title=site.host)
        for number in range(pages):
            children = [f"/p{n}" for n in (2 * number + 1, 2 * number + 2) if n < pages]
            shy = f'<a rel=nofollow href="{rng.choice(sites).url("/shy")}">shy</a>'
            site.routes[f"/p{number}"] = page(
                *children, anywhere(), title=f"{site.host} {number}", body=shy
            )
    return sites


class AddressQueue:
    """A seed that does not answer while it is shut, so that no node can finish."""

    def __init__(self, web: Web) -> None:
        self.is_open = True
        self.url = web.site("gate.test", {"/": self._answer}).url()

    async def _answer(self, _request: Request) -> Reply:
        while not self.is_open:
            await asyncio.sleep(0.02)
        return page()


def pages_asked_twice(web: Web) -> list[tuple[str, str]]:
    counts = Counter(
        (request.host, request.target) for request in web.requests if request.host != "gate.test"
    )
    return [key for key, count in counts.items() if count > 1 and key[1] != "/robots.txt"]


class Nodes:
    """Nodes are numbered, and all have the same command line but for their file."""

    def __init__(self, evcrawl: Evcrawl, cluster: str, *args: object) -> None:
        self._evcrawl = evcrawl
        self._cluster = cluster
        self._args = args
        self.running: dict[int, Running] = {}

    def start(self, *numbers: int, args: Sequence[object] = ()) -> None:
        for number in numbers:
            self.running[number] = self._evcrawl.start_crawl(
                "--cluster", self._cluster, *self._args, "--db", f"node{number}.db", *args
            )

    def finish(self) -> list[Result]:
        return [self.running.pop(number).wait() for number in list(self.running)]

    def status(self, number: int) -> Any:
        result = self._evcrawl.run("status", "--json", "--db", f"node{number}.db", status=None)
        return json.loads(result.output or "{}")

    def roll(self, number: int) -> dict[str, Any]:
        """What that node knows of all, by the names of their files."""
        return {node["name"].split(":")[1]: node for node in self.status(number).get("nodes", [])}

    def merge(self) -> Views:
        files = sorted(self._evcrawl.folder.glob("node*.db"))
        self._evcrawl.run("merge", "-o", "all.db", *files)
        return self._evcrawl.views("all.db")


def crawl_alone(evcrawl: Evcrawl, web: Web, *args: object) -> set[tuple[Any, ...]]:
    """What the cluster must come to. Its requests are forgotten."""
    evcrawl.crawl(*args, "--db", "alone.db")
    web.forget_requests()
    return evcrawl.views("alone.db").snapshot()
