"""The pages of web-pages.tar.xz with their main content, and the split of their sites."""

from __future__ import annotations

import ctypes
import hashlib
import json
import re
import tarfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit


@dataclass(frozen=True)
class WebPage:
    path: Path
    url: str
    type: str
    main_content: str
    site: int  # a hash of the registrable domain

    @property
    def is_set_aside(self) -> bool:
        """A third of the sites serve only to score the model: never fit or tune on them."""
        return self.site % 3 == 0


def site_of(url: str) -> int:
    psl = ctypes.CDLL("libpsl.so.5")
    psl.psl_builtin.restype = ctypes.c_void_p
    psl.psl_registrable_domain.restype = ctypes.c_char_p
    psl.psl_registrable_domain.argtypes = [ctypes.c_void_p, ctypes.c_char_p]
    host = (urlsplit(url).hostname or "").encode()
    domain = psl.psl_registrable_domain(psl.psl_builtin(), host) or host
    return int.from_bytes(hashlib.sha256(domain).digest()[:8], "big")


def read_pages(folder: Path) -> list[WebPage]:
    rows = map(json.loads, (folder / "truth.jsonl").read_bytes().splitlines())
    return [
        WebPage(folder / r["file"], r["url"], r["type"], r["main_content"], site_of(r["url"]))
        for r in rows
    ]


def unpack_pages(archive: Path, folder: Path) -> list[WebPage]:
    with tarfile.open(archive) as tar:
        tar.extractall(folder)
    return read_pages(folder / "web-pages")


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def word_f1(found: str, truth: str) -> float:
    ours, theirs = Counter(words(found)), Counter(words(truth))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0
