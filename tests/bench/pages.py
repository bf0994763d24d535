"""Generated sites. Their pages differ in words, as real ones do: text that differs only in digits
is what evcrawl takes for a trap."""

from __future__ import annotations

import random
from pathlib import Path
from typing import Iterable

from .context import Bench
from .servers import WebServer, serve_names

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
BRANCHES = 10
# A wildcard certificate needs two labels after its star.
PARENT_DOMAIN = "bench.test"


def word(number: int) -> str:
    """A different one for each number."""
    number, last = divmod(number, len(SYLLABLES))
    return (word(number - 1) if number else "") + SYLLABLES[last]


VOCABULARY = [word(number) for number in range(0, 200_000, 41)]


def prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(VOCABULARY, k=words))


def page_path(number: int) -> str:
    return f"/{word(number)}.html" if number else "/index.html"


def children(number: int, count: int) -> range:
    """Links to these make every one of `count` pages reachable from the first."""
    return range(number * BRANCHES + 1, min((number + 1) * BRANCHES + 1, count))


def article(chance: random.Random, targets: Iterable[str], words_a_link: int) -> str:
    """A body with a paragraph for each link."""
    return "".join(
        f'<div class="item"><p>{prose(chance, words_a_link)} <em>{prose(chance, 2)}</em>'
        f' <a href="{target}">{prose(chance, 2)}</a></p></div>\n'
        for target in targets
    )


def write_site(root: Path, count: int) -> Path:
    """Pages of some 5 KB, each with 20 links to others at random."""
    root.mkdir()
    chance = random.Random(count)
    for number in range(count):
        targets = [*children(number, count), *chance.choices(range(count), k=20)]
        body = article(chance, map(page_path, targets), 20)
        text = f"<!DOCTYPE html><title>{word(number)}</title>\n{body}"
        (root / page_path(number)[1:]).write_text(text)
    return root


def host_name(number: int) -> str:
    return f"{word(number)}.{PARENT_DOMAIN}"


class HostList:
    """Many hosts, each on its own address, with `pages` pages of about `size` bytes. nginx starts
    each page with its host's name, so that no two are the same."""

    def __init__(self, bench: Bench, hosts: int, pages: int, size: int) -> None:
        self._bench = bench
        self._root = bench.folder / "site"
        self.names = [host_name(number) for number in range(hosts)]
        self.paths = [page_path(number) for number in range(pages)]
        self.bodies = [self._root / "body" / path[1:] for path in self.paths]
        self.page_count = hosts * pages
        serve_names(bench, self.names)

        (self._root / "body").mkdir(parents=True)
        chance = random.Random(size)
        for file in self.bodies:
            body = ""
            while len(body) < size:
                body += article(chance, self.paths, min(size // pages // 10, 100))
            file.write_text(body)

    def seeds(self, scheme: str = "http") -> list[str]:
        return [f"{scheme}://{name}{self.paths[0]}" for name in self.names]

    def serve(self, late: float, directives: str = "") -> WebServer:
        """Every answer, robots.txt's too, starts `late` seconds after its request."""
        wait = f"echo_sleep {late};" if late else ""
        locations = f"""
            location = /robots.txt {{ default_type text/plain; {wait} echo "User-agent: *"; }}
            location /body/ {{ internal; }}
            location / {{
                {wait}
                echo "<!DOCTYPE html><title>$host$uri</title><h1>$host</h1>";
                echo_location /body$uri;
            }}"""
        return WebServer(self._bench, self._root, directives + locations)
