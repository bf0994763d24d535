"""A strict reader of WARC files and their indexes, on the standard library alone."""

from __future__ import annotations

import base64
import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator


@dataclass(frozen=True)
class Record:
    fields: dict[str, str]
    block: bytes
    file: str
    offset: int
    length: int

    @property
    def type(self) -> str:
        return self.fields["WARC-Type"]

    @property
    def url(self) -> str:
        return self.fields["WARC-Target-URI"]

    @property
    def head(self) -> list[str]:
        """The lines of the HTTP head."""
        return self.block.partition(b"\r\n\r\n")[0].decode("latin-1").split("\r\n")

    @property
    def body(self) -> bytes:
        return self.block.partition(b"\r\n\r\n")[2]

    @property
    def status(self) -> int:
        return int(self.head[0].split()[1])


def digest(data: bytes) -> str:
    return "sha1:" + base64.b32encode(hashlib.sha1(data).digest()).decode()


def _parse(data: bytes) -> tuple[dict[str, str], bytes, int]:
    """The fields and the block of the first record, and its length."""
    head, _, rest = data.partition(b"\r\n\r\n")
    version, *lines = head.decode().split("\r\n")
    assert version == "WARC/1.1"
    fields = dict(line.split(": ", 1) for line in lines)
    size = int(fields["Content-Length"])
    assert len(fields) == len(lines) and rest[size:].startswith(b"\r\n\r\n")
    return fields, rest[:size], len(head) + size + 8


def _split(path: Path) -> Iterator[Record]:
    rest, offset = path.read_bytes(), 0
    while rest:
        if path.suffix == ".warc":
            fields, block, length = _parse(rest)
        else:
            member = zlib.decompressobj(wbits=31)
            data = member.decompress(rest)
            fields, block, size = _parse(data)
            assert member.eof and size == len(data), "a gzip member is one whole record"
            length = len(rest) - len(member.unused_data)
        yield Record(fields, block, path.name, offset, length)
        rest, offset = rest[length:], offset + length


def _check_record(record: Record) -> None:
    assert record.fields["WARC-Block-Digest"] == digest(record.block)
    assert re.fullmatch(r"<urn:uuid:[-0-9a-f]{36}>", record.fields["WARC-Record-ID"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", record.fields["WARC-Date"])
    if record.type == "response":
        assert record.fields["WARC-Payload-Digest"] == digest(record.body)


def index_lines(path: Path) -> list[str]:
    return Path(f"{path}.cdxj").read_text().splitlines()


def _check_index(path: Path, records: list[Record]) -> None:
    lines = index_lines(path)
    assert lines == sorted(lines)
    answers = {r.offset: r for r in records if r.type in ("response", "revisit")}
    for line in lines:
        _, timestamp, text = line.split(" ", 2)
        entry = json.loads(text)
        record = answers.pop(int(entry["offset"]))
        assert timestamp == re.sub(r"\D", "", record.fields["WARC-Date"])[:14]
        assert (entry["url"], entry["filename"]) == (record.url, path.name)
        assert int(entry["length"]) == record.length
        assert entry.get("status") == (str(record.status) if record.block else None)
        assert entry["digest"] == record.fields["WARC-Payload-Digest"]
    assert not answers, "the index lacks records"


def read_warc(*paths: Path) -> list[Record]:
    """Fails unless every file, digest, cross-reference and index is right."""
    everything: list[Record] = []
    for path in paths:
        info, *records = _split(path)
        assert info.type == "warcinfo"
        for record in [info, *records]:
            _check_record(record)
        for answer, request in zip(records[::2], records[1::2], strict=True):
            assert (request.type, request.url) == ("request", answer.url)
            assert request.fields["WARC-Concurrent-To"] == answer.fields["WARC-Record-ID"]
            assert answer.fields["WARC-Warcinfo-ID"] == info.fields["WARC-Record-ID"]
        _check_index(path, records)
        everything += [info, *records]
    assert len({record.fields["WARC-Record-ID"] for record in everything}) == len(everything)
    return everything


def replayed(records: list[Record]) -> dict[str, tuple[int, bytes]]:
    """The latest status and body of each URL, with revisit records resolved as a replay does."""
    by_id = {record.fields["WARC-Record-ID"]: record for record in records}
    shown = {}
    for record in (r for r in records if r.type in ("response", "revisit")):
        original = by_id[record.fields.get("WARC-Refers-To", record.fields["WARC-Record-ID"])]
        assert original.type == "response"
        if record is not original:
            assert record.fields["WARC-Refers-To-Target-URI"] == original.url
            assert record.fields["WARC-Refers-To-Date"] == original.fields["WARC-Date"]
            assert record.fields["WARC-Payload-Digest"] == digest(original.body)
        shown[record.url] = ((record if record.block else original).status, original.body)
    return shown


def by_url(records: list[Record], kind: str = "response") -> dict[str, Record]:
    """The latest record of that type for each URL."""
    return {record.url: record for record in records if record.type == kind}
