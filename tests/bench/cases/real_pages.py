"""A site of real news, blog and wiki pages, against wget2.

Each saved page is copied many times. In a copy, links within the page's own site lead to other
copies, links to other sites get a query of their own, and every anchor and paragraph gains a word.
"""

import collections
import random
import re
import tarfile
from pathlib import Path

from ..context import Bench
from ..crawlers import race_on_site
from ..pages import children, page_path, word

COPIES = 25

LINK = re.compile(rb"""(<a\s[^<>]*?\bhref\s*=\s*)(["'])([^"'<>]*)\2([^<>]*>)""", re.I)
HOST = re.compile(rb"\s*(?:https?:)?//([^/?#]*)", re.I)
NOT_A_PAGE = re.compile(rb"\s*(#|[a-z]+:(?!//))", re.I)
PARAGRAPH = re.compile(rb"<p(\s[^<>]*)?>", re.I)
BODY = re.compile(rb"<body[^<>]*>", re.I)
# These would send the tools off the site, or stop them.
OBSTACLE = re.compile(rb"""<base\s[^<>]*>|<meta\s[^<>]*=["']?(robots|refresh)[^<>]*>""", re.I)


def read_originals(archive: Path) -> list[bytes]:
    with tarfile.open(archive) as tar:
        files = (tar.extractfile(member) for member in tar if member.name.endswith(".html"))
        return [OBSTACLE.sub(b"", file.read()) for file in files if file]


def own_host(original: bytes) -> bytes:
    """A page links to its own site more than to any other."""
    hosts = (HOST.match(link[3]) for link in LINK.finditer(original))
    commonest = collections.Counter(host[1] for host in hosts if host).most_common(1)
    return commonest[0][0] if commonest else b""


def make_copy(original: bytes, number: int, count: int) -> bytes:
    chance = random.Random(number)
    mark = word(number).encode()
    home = own_host(original)

    def new_target(old: bytes) -> bytes:
        host = HOST.match(old)
        if host and host[1] != home:
            address = old.partition(b"#")[0]
            return address + (b"&amp;" if b"?" in address else b"?") + mark
        return old if NOT_A_PAGE.match(old) else page_path(chance.randrange(count)).encode()

    def relink(link: re.Match[bytes]) -> bytes:
        return b"".join([link[1], link[2], new_target(link[3]), link[2], link[4], mark, b" "])

    text = PARAGRAPH.sub(lambda tag: tag[0] + mark + b" ", LINK.sub(relink, original))
    menu = "".join(f'<a href="{page_path(n)}">{word(n)}</a>' for n in children(number, count))
    body = BODY.search(text)
    at = body.end() if body else len(text)
    return text[:at] + f"<nav>{word(number)}{menu}</nav>".encode() + text[at:]


def run(bench: Bench) -> None:
    originals = read_originals(bench.test_data("real-pages.tar.xz"))
    count = len(originals) * bench.scaled(COPIES)
    root = bench.folder / "site"
    root.mkdir()
    for number in range(count):
        text = make_copy(originals[number % len(originals)], number, count)
        (root / page_path(number)[1:]).write_bytes(text)
    race_on_site(bench, root, target=0.5)
