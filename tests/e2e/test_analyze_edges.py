"""`analyze --edges`: what it reads, what it refuses, and the database that it makes."""

import bz2
import gzip
import os
import signal
import subprocess

import pytest

EDGES = [("1", "2"), ("1", "10"), ("2", "1")]
SNAP = "1\t2\n1\t10\n2\t1\n"


def links(evcrawl):
    return evcrawl.db.query("SELECT source, target FROM links ORDER BY source, ordinal")


SPELLINGS = {
    "snap": "# Directed graph\n# FromNodeId\tToNodeId\n" + SNAP,
    "konect": "% asym\n1 2 0.5\n1 10 1\n2 1 3\n",
    "typed": "\n  1   2  \n\n01 \t10 # a remark\n2 1",
    "gzip": gzip.compress(SNAP.encode()),
    "two gzip members": gzip.compress(SNAP[:5].encode()) + gzip.compress(SNAP[5:].encode()),
    "csv": "1,2\n1,10\n2,1\n",
    "csv with spaces": "1, 2\n1, 10\n2, 1\n",
    "spreadsheet": "\ufeffSource;Target;Weight\r\n1;2;0,5\r\n;;\r\n1;10;1\r\n2;1;1\r\n",
    "tsv": "source\ttarget\n" + SNAP,
    "header between spaces": "from to\n" + SNAP,
    "CR alone": SNAP.replace("\n", "\r"),
    "utf-16": SNAP.encode("utf-16"),
    "a title": "Links from A to B\n\nsource,target\n1,2\n1,10\n2,1\n",
    "a padded title": "sep=;\nLinks;;\n;;\nw;from;to\n;1;2\n;1;10\n;2;1\n",
    "an empty first cell": "w\tfrom\tto\n\t1\t2\n\t1\t10\n\t2\t1\n",
    "two files joined": "\ufeffsource,target\n1,2\n\ufeffsource,target\n1,10\n2,1\n",
    "a data frame's numbers": "source,target\n1.0,2.0\n1,1e+01\n2,1\n",
    "other columns": 'anchor,target,source\n"a, ""b""\n# c",2,1\n,"10",1\n# remark\nz,1,2\n',
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_of_one_list(evcrawl, name):
    evcrawl.run("analyze", "--edges", evcrawl.file("edges", SPELLINGS[name]))
    assert links(evcrawl) == EDGES


def test_standard_input(evcrawl):
    evcrawl.run("analyze", "--edges", "-", input=gzip.compress(SNAP.encode()))
    assert links(evcrawl) == EDGES


def test_names_stay_as_they_are(evcrawl):
    names = ["007", "7", "33554432", "9" * 30, "#tag", "New York, NY", "서울", "'); DROP TABLE url"]
    rows = "".join(f'"{name}",hub\n' for name in names)
    evcrawl.run("analyze", "--edges", evcrawl.file("names.csv", "source,target\n" + rows))
    assert links(evcrawl) == sorted((name, "hub") for name in names)


BAD = {
    "one field": ("1 2\n\n3\n", 3, "expected 2 fields"),
    "a third field": ("# x\n1 2\n3 4 5\n", 3, "expected 2 fields"),
    "a word": ("1 2\n3 four\n", 2, "found 'four'"),
    "a negative number": ("1 2\n-3 4\n", 2, "found '-3'"),
    "reals": ("1.5 2.0\n", 1, "found '1.5'"),
    "a rounded number": ("source,target\n1,2\n1.23E+11,2\n", 3, "'1.23E+11' in plain digits"),
    "a missing value": ("source,target\nNA,2\n1,2\n", 2, "'NA' is unlike"),
    "marked thousands": ('source,target\n1500,2\n"1,500",3\n', 3, "'1,500' is unlike"),
    "thousands or decimals": ("source;target\n1;2\n2.000;3\n", 3, "'2.000' is unlike"),
    "a title and no header": ("Links\n1,2\n", 1, "a title needs"),
    "a note like an edge": ("Made,today\nsource,target\na,b\n", 2, "line 1 above it"),
    "an unknown header": ("a,b\n1,2\n", 2, "if that is a header"),
    "a header of URLs": ("a,b\nhttp://a.test/,http://b.test/\n", 2, "if that is a header"),
    "half a header": ("source,node\na,b\n", 1, "no column 'target'"),
    "no target": ("source,target\na,b\nc,\n", 3, "both a source and a target"),
    "an open quote": ('a,b\n"c,d\ne,f\n', 2, "never closed"),
    "an endless quote": ('a,b\n"c' + "d\n" * 600_000, 2, "not closed within 1 MiB"),
    "a stray quote": ('a,b\nc"d,e\n', 2, "quote is out of place"),
    "latin-1": (b"a b\nb caf\xe9\n", 2, "not UTF-8"),
    "utf-16 without its mark": ("1,2\n".encode("utf-16-le"), 1, "save the file as UTF-8"),
    "a NUL": (b"a b\nb a\0\n", 2, "NUL"),
    "an escape": ("a b\nb \x1b[2J\n", 2, "control character 0x1b"),
    "a long name": ("a b\na " + "b" * 8193, 2, "longer than 8192"),
    "a long line": ("1 2\n" + "3" * 3_000_000, 2, "longer than 1 MiB"),
    "many fields": ("1 " * 257, 1, "more than 256 fields"),
    "many columns": ("a," * 257, 1, "more than 256 fields"),
    "a matrix": ("%%MatrixMarket matrix\n2 2 1\n1 2 1\n", 1, "Matrix Market"),
    "far down": ("1 2\n" * 100_000 + "x\n", 100_001, "expected 2 fields"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_list_names_its_line_and_leaves_nothing(evcrawl, name):
    contents, line, cause = BAD[name]
    evcrawl.file("bad", contents)
    result = evcrawl.run("analyze", "--edges", "bad", status=2)
    assert f"bad, line {line}: " in result.stderr and cause in result.stderr
    assert os.listdir(evcrawl.folder) == ["bad"]


def test_a_list_that_cannot_be_read(evcrawl):
    assert "No such file" in evcrawl.run("analyze", "--edges", "absent", status=2).stderr
    assert "Is a directory" in evcrawl.run("analyze", "--edges", ".", status=2).stderr
    assert os.listdir(evcrawl.folder) == []


def test_a_packed_list_that_cannot_be_read(evcrawl):
    cases = {"incomplete gzip": gzip.compress(b"1 2")[:-4], "bzcat": bz2.compress(b"1 2")}
    for cause, contents in cases.items():
        assert cause in evcrawl.run("analyze", "--edges", "-", input=contents, status=2).stderr


def test_among_words_no_name_is_a_mistake(evcrawl):
    evcrawl.run("analyze", "--edges", "-", input="source,target\n1,NA\nNA,EU\nsource,target\n")
    assert links(evcrawl) == [("1", "NA"), ("NA", "EU"), ("source", "target")]


def test_a_list_without_edges_is_remarked_on(evcrawl):
    assert "has no edges" in evcrawl.run("analyze", "-q", "--edges", "-", input="").stderr


def test_a_database_is_never_replaced(evcrawl):
    evcrawl.run("analyze", "--edges", "-", input=SNAP)
    before = evcrawl.db.path.read_bytes()
    result = evcrawl.run("analyze", "--edges", "-", input="5 6\n", status=2)
    assert "crawl.db already exists" in result.stderr
    assert evcrawl.db.path.read_bytes() == before


def test_the_database_is_an_ordinary_one(evcrawl):
    b, a, c = "https://www.b.test/", "http://a.test:8080/x,y", "https://www.b.test/c"
    evcrawl.run("analyze", "--edges", "-", input=f"{b}\t{a}\n{b}\t{a}\n{a}\t{a}\n{c}\t{b}\n")
    assert evcrawl.db.query("SELECT url, state, status FROM pages ORDER BY fetched_at") == [
        (url, "fetched", 200) for url in (b, a, c)
    ]
    hosts = evcrawl.db.query("SELECT host, domain, pages FROM hosts ORDER BY host")
    assert hosts == [("a.test", "a.test", 1), ("www.b.test", "b.test", 2)]
    assert evcrawl.db.value("PRAGMA integrity_check") == "ok"
    assert evcrawl.db.value("PRAGMA journal_mode") == "wal"
    assert evcrawl.run("export").stdout.splitlines()[1:] == [f'{b},"{a}",2', f"{c},{b},1"]


@pytest.mark.parametrize("form", ["csv", "tsv", "snap"])
def test_reading_back_and_exporting_give_the_same_results(evcrawl, form):
    rows = "".join(f"{n} {n * n % 89}\n{n} {n // 3}\n" for n in range(120))
    first = evcrawl.run("analyze", "--edges", "-", "--json", "--top", 0, input=rows).json()
    assert evcrawl.run("analyze", "--json", "--top", 0).json() == first
    evcrawl.run("export", "--format", form, "-o", "out.gz")
    again = evcrawl.run("analyze", "--edges", "out.gz", "--db", "again.db", "--json").json()
    for measure in ("nodes", "edges", "indegree", "outdegree", "distances"):
        assert again[measure] == first[measure]


def many_edges(evcrawl):
    return evcrawl.file("edges", "".join(f"{n} {n // 2}\n" for n in range(100_000)))


def test_a_full_disk_leaves_nothing(evcrawl):
    under = ["prlimit", "--fsize=1000000"]
    result = evcrawl.run("analyze", "--edges", many_edges(evcrawl), under=under, status=1)
    assert "cannot write crawl.db" in result.stderr
    assert os.listdir(evcrawl.folder) == ["edges"]


def test_an_interrupted_import_leaves_nothing(evcrawl):
    """The signal comes as the finished temporary file is about to be closed and renamed."""
    under = ["strace", "-o", "/dev/null", "-e", "trace=fsync", "-e", "inject=fsync:signal=INT"]
    edges = evcrawl.file("edges", SNAP)
    evcrawl.run("analyze", "--edges", edges, under=under, status=-signal.SIGINT)
    assert os.listdir(evcrawl.folder) == ["edges"]


def test_the_log_of_a_deleted_database_does_not_reach_the_new_one(evcrawl):
    evcrawl.run("analyze", "--edges", "-", input="8 9\n")
    script = [".dbconfig no_ckpt_on_close on", "DELETE FROM link_list"]
    subprocess.run(["sqlite3", evcrawl.db.path, *script], check=True, capture_output=True)
    evcrawl.db.path.unlink()
    assert (evcrawl.folder / "crawl.db-wal").stat().st_size > 0
    evcrawl.run("analyze", "--edges", "-", input=SNAP)
    assert links(evcrawl) == EDGES
