"""Sites without end, and pages that are hard on a parser."""

import functools
import re
import secrets
import struct
import zlib
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from typing import Callable
from urllib.parse import quote

from harness import Reply, Request, page, redirect, text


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


def _months_with(companion: str, answer: Reply) -> Callable[[Request], Reply]:
    """Each month also links to a URL of its own under `companion`, which gives `answer`."""

    def route(request: Request) -> Reply:
        if request.path.startswith(companion):
            return answer
        year, month = map(int, request.path.split("/")[2:])
        near = (divmod(12 * year + month - 1 + step, 12) for step in (-1, 1))
        links = (f"/month/{y}/{m + 1}" for y, m in near)
        return page(*links, f"{companion}{year}/{month}", body=f"No events in {month}/{year}.")

    return route


def _french_months(request: Request) -> Reply:
    names = "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre"
    months = names.split()
    year, month = request.path.split("/")[2:]
    near = (divmod(12 * int(year) + months.index(month) + step, 12) for step in (-1, 1))
    return page(*(f"/agenda/{y}/{months[m]}" for y, m in near), body=f"Rien en {month} {year}.")


def _unix_times(request: Request) -> Reply:
    day, week = 86400, 7 * 86400
    time = int(request.query.removeprefix("t="))
    if request.path == "/day":
        links = [f"/day?t={time - day}", f"/day?t={time + day}", f"/week?t={time - time % week}"]
    else:
        links = [f"/week?t={time - week}", f"/week?t={time + week}"]
        links += (f"/day?t={time + n * day}" for n in range(7))
    return page(*links, body=f"{datetime.fromtimestamp(time, timezone.utc):%A %d %B %Y}")


def _years_with_a_request_id(request: Request) -> Reply:
    year = int(request.query.removeprefix("y="))
    body = f"No events in {year}. <footer>Request {secrets.token_hex(8)}</footer>"
    return page(f"/cal?y={year - 1}", f"/cal?y={year + 1}", body=body)


def _empty_pages_with_a_login_link(request: Request) -> Reply:
    if request.path == "/login":
        return page(body="Log in.")
    following = int(request.query.removeprefix("page=")) + 1
    login = "/login?next=" + quote(request.target, safe="")
    return page(f"/list?page={following}", login, body="No results.")


def _facets_joined(start: str, separator: str) -> Trap:
    filters = "red blue green small large cotton wool silk sale new men women".split()

    def route(request: Request) -> Reply:
        chosen = [word for word in re.findall("[a-z]+", request.target) if word in filters]
        links = (start + separator.join([*chosen, name]) for name in filters if name not in chosen)
        return page(*links, body="Our goods, filtered by: " + ", ".join(chosen))

    return Trap(start, route)


def _session(form: str) -> Trap:
    """Twenty pages, whose links to each other hold a new token in every answer."""
    names = [words(n).replace(" ", "-") for n in range(10, 30)]

    def route(request: Request) -> Reply:
        token = secrets.token_hex(16)
        links = (form.format(name=name, token=token) for name in names)
        return page(*links, body=" ".join(name for name in names if name in request.target))

    return Trap("/welcome", route)


# For the sites that hold a trap of TRAPS.
ROBOTS = text("User-agent: *\nDisallow: /private/\n")

TRAPS = {
    "years": Trap("/cal?y=2027", _years),
    "days": Trap("/day/2027/01/02", _days),
    "segment": Trap("/products/", lambda _: page("products/")),
    "two segments": Trap("/infra/www/", lambda _: page("infra/www/")),
    "forking segments": Trap("/a/", lambda _: page("a/", "b/")),
    "facets": Trap("/shop?all", _facets),
    "random token": Trap("/t?v=0", lambda _: page(f"/t?v={secrets.token_hex(8)}", body="Hello.")),
    "echoed query": Trap("/login", _echoed_query),
    "months with a file": Trap(
        "/month/2027/1", _months_with("/ical/", Reply("BEGIN:VCALENDAR", type="text/calendar"))
    ),
    "months with a redirect": Trap("/month/2027/1", _months_with("/add/", redirect("/"))),
    "months with a disallowed link": Trap("/month/2027/1", _months_with("/private/", page())),
    "french months": Trap("/agenda/2027/janvier", _french_months),
    "unix times": Trap("/day?t=1798761600", _unix_times),
    "request id": Trap("/cal?y=2027", _years_with_a_request_id),
    "empty pages with a login link": Trap("/list?page=1", _empty_pages_with_a_login_link),
    "relative menu": Trap("/x/", lambda _: page("about/", "shop/", "news/", "help/", "team/")),
    "facets in the path": _facets_joined("/shop/", "/"),
    "facets joined by plus": _facets_joined("/shop?f=", "+"),
    "session in the query": _session("/{name}?visit={token}"),
    "session in the path": _session("/{token}/{name}"),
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
