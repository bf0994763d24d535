"""Sites of odd shapes, each of which strains another part of a crawler."""

from __future__ import annotations

import random
from pathlib import Path
from typing import Callable, NamedTuple, Sequence

from .pages import BRANCHES, article, children, host_name, page_path, prose, word

SITE = "http://127.0.0.1"
START = f"{SITE}/index.html"


class Site(NamedTuple):
    pages: int
    seeds: list[str]
    directives: str = ""  # for nginx
    options: Sequence[str] = ()  # for crawl


class Shape(NamedTuple):
    write: Callable[[Path, int], Site]  # fills the folder, for a size
    usual_size: int
    unit: str


def write_page(path: Path, title: str, body: str) -> None:
    head = f'<!DOCTYPE html><meta charset="utf-8"><title>{title}</title>\n'
    path.write_text(head + body, encoding="utf-8")


def neighbours(chance: random.Random, number: int, count: int) -> list[int]:
    return [*children(number, count), *chance.choices(range(count), k=20)]


def huge_page(root: Path, links: int) -> Site:
    """A directory of other sites' pages, in no order."""
    chance = random.Random(links)
    urls = (f"//{host_name(chance.randrange(links // 10))}/{word(n)}" for n in range(links))
    items = (f'<li><a href="{url}">{prose(chance, 1)}</a>\n' for url in urls)
    write_page(root / "index.html", "Directory", f"<ul>{''.join(items)}</ul>")
    return Site(1, [START])


def tiny_pages(_root: Path, pages: int) -> Site:
    """A tree of folders, which nginx makes from their URLs, just as a trap would be made."""
    levels = len(str(pages)) - 1
    locations = []
    for level in range(levels + 1):
        names = [word(100 * level + n) for n in range(BRANCHES)] if level < levels else []
        links = "".join(f"<a href={name}/>{name}</a>" for name in names)
        page = f"<title>$uri</title><h1>$uri</h1><a href=/>home</a><a href=../>up</a>{links}"
        locations.append(f'location ~ "^/([a-z]+/){{{level}}}$" {{ echo "{page}"; }}')
    return Site(int("1" * (levels + 1)), [f"{SITE}/"], "\n".join(locations), ["--not-trap", "."])


def chain(root: Path, pages: int) -> Site:
    """A book: each page links only to the one before and the one after."""
    chance = random.Random(pages)
    for number in range(pages):
        targets = [page_path(n) for n in (number - 1, number + 1) if 0 <= n < pages]
        write_page(root / page_path(number)[1:], word(number), article(chance, targets, 40))
    return Site(pages, [START])


def many_hosts(root: Path, hosts: int) -> Site:
    """Home pages that link to each other."""
    chance = random.Random(hosts)
    for number in range(hosts):
        targets = [f"http://{host_name(n)}/" for n in chance.choices(range(hosts), k=10)]
        write_page(root / f"{host_name(number)}.html", word(number), article(chance, targets, 8))
    seeds = [f"http://{host_name(number)}/" for number in range(hosts)]
    return Site(hosts, seeds, "location = / { try_files /$host.html =404; }")


def long_urls(root: Path, pages: int) -> Site:
    """URLs of 1,500 bytes, which differ only near their ends."""
    chance = random.Random(pages)
    state = "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=1450))

    def path(number: int) -> str:
        return f"/view?state={state}&doc={word(number)}"

    for number in range(pages):
        body = article(chance, map(path, neighbours(chance, number, pages)), 10)
        write_page(root / f"{word(number)}.html", word(number), body)
    return Site(pages, [SITE + path(0)], "location = /view { try_files /$arg_doc.html =404; }")


def no_ascii(root: Path, pages: int) -> Site:
    """Paths in Cyrillic, and text in Han characters without spaces."""
    chance = random.Random(pages)
    cyrillic = str.maketrans("bdfgklmnprstvzaeiou", "бдфгклмнпрствзаеиоу")
    han = [chr(0x4E00 + 7 * number) for number in range(2000)]

    def name(number: int) -> str:
        return f"статья-{word(number).translate(cyrillic)}"

    def text(length: int) -> str:
        return "".join(chance.choices(han, k=length))

    for number in range(pages):
        targets = neighbours(chance, number, pages)
        body = "".join(f'<p>{text(40)}。<a href="/{name(n)}">{text(4)}</a></p>\n' for n in targets)
        write_page(root / name(number), text(8), body)
    return Site(pages, [f"{SITE}/{name(0)}"])


SHAPES = {
    "huge_page": Shape(huge_page, 25_000, "links"),
    "tiny_pages": Shape(tiny_pages, 100_000, "pages"),
    "chain": Shape(chain, 10_000, "pages"),
    "many_hosts": Shape(many_hosts, 10_000, "hosts"),
    "long_urls": Shape(long_urls, 2000, "pages"),
    "no_ascii": Shape(no_ascii, 5000, "pages"),
}
