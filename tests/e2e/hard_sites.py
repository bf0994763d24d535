"""Sites without end, and pages that are hard on a parser."""

import functools
import secrets
import struct
import zlib
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Callable

from harness import Reply, Request, page


def words(number: int) -> str:
    """Text without digits that is different for every number."""
    return " ".join("ash bay cod dew elm fir gnu hay ivy jay".split()[int(d)] for d in str(number))


@dataclass(frozen=True)
class Trap:
    entry: str
    route: Callable[[Request], Reply]


def _years(request: Request) -> Reply:
    year = int(request.query.removeprefix("y="))
    return page("/", f"/cal?y={year - 1}", f"/cal?y={year + 1}", body=f"No events in {year}.")


def _days(request: Request) -> Reply:
    day = date(*map(int, request.path.split("/")[2:]))
    near = (f"/day/{day + timedelta(step):%Y/%m/%d}" for step in (-7, -1, 1, 7))
    return page("/", *near, title=f"{day:%A %d %B %Y}", body=f"Nothing on {day:%A %d %B %Y}.")


def _facets(request: Request) -> Reply:
    chosen = request.query.split("&")
    others = (f"{name}=1" for name in "abcdefghijkl" if f"{name}=1" not in chosen)
    return page(*(f"{request.target}&{other}" for other in others), body="All our goods.")


def _echoed_query(request: Request) -> Reply:
    return page(f"/login?next={request.target.replace('%', '%25').replace('?', '%3F')}")


TRAPS = {
    "years": Trap("/cal?y=2027", _years),
    "days": Trap("/day/2027/01/02", _days),
    "segment": Trap("/products/", lambda _: page("products/")),
    "two segments": Trap("/infra/www/", lambda _: page("infra/www/")),
    "forking segments": Trap("/a/", lambda _: page("a/", "b/")),
    "facets": Trap("/shop?all", _facets),
    "random token": Trap("/t?v=0", lambda _: page(f"/t?v={secrets.token_hex(8)}", body="Hello.")),
    "echoed query": Trap("/login", _echoed_query),
}

# Each aborts gumbo, overflows its stack, or takes it quadratic time or memory.
HARD_MARKUP = {
    "math-in-a-table": "<table><math><th><mo><select></table>",
    "svg-in-a-table": "<table><svg><select><title><select><td>",
    "cdata-in-a-table": "<table><svg><desc><![CDATA[x]]>y",
    "many-errors": "<div>" * 5000 + "</x>" * 6000,
    "nested-divs": "<div>" * 100_000,
    "nested-spans": "<span>" * 300_000,
    "many-attributes": "<p " + " ".join(f"a{n}" for n in range(100_000)) + ">",
    "unclosed-formatting": "<p>" + "".join(f"<b id={n}>" for n in range(1000)) + "<p>x" * 2000,
    "text-under-spans": "<b>" + "<span>" * 5000 + "word " * 80_000,
    "dense-tags": "<i></i>" * 2_000_000,
}


@functools.cache
def gzip_bomb(start: bytes) -> bytes:
    """A valid gzip file of `start` and a gibibyte of spaces."""
    spaces, repeats = b" " * (1 << 20), 1024
    packer = zlib.compressobj(wbits=31)
    head = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    # After a full flush a block refers to nothing before it, so it can be repeated.
    block = packer.compress(spaces) + packer.flush(zlib.Z_FULL_FLUSH)
    checksum = zlib.crc32(start)
    for _ in range(repeats):
        checksum = zlib.crc32(spaces, checksum)
    trailer = struct.pack("<II", checksum, len(start) + repeats * len(spaces))
    return head + block * repeats + packer.flush()[: -len(trailer)] + trailer
