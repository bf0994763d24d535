"""Sites for the tests of search, and its output as Python values."""

from __future__ import annotations

import json
import random
from typing import Any, Mapping

from harness import Evcrawl, Reply, Route, Site, Web, page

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
