"""Runs the examples of the manual and the README as they stand, with the installed program.

In the manual, an example is any literal block under EXAMPLES, and any other with a line that calls
evcrawl or sqlite3. Those of one section run in order, in one folder. In a block whose commands
start with "$ ", the other lines must appear in the output.
"""

import dataclasses
import gzip
import re
import subprocess
import textwrap
from pathlib import Path

import pytest
from small_world import DOMAINS, REDIS_HOST

from harness.program import TOP

COMMAND = re.compile(r"^\s*(\$ )?(evcrawl|sqlite3) ", re.M)
ENDLESS = re.compile(r"^(?=evcrawl (serve\b|recrawl .*--(forever|websub))(?!.*&$))", re.M)
# Blocks that show a file, by how they begin.
FILES = {"keyword,": "pool.csv", "bind ": "redis.conf", "# Netscape": "cookies.txt"}

# A query that finds nothing is a broken example too, and so is a failure in the background.
PRELUDE = f"""
evcrawl() {{ command evcrawl "$@" || {{ echo "$*: status $?" | tee -a failures; false; }}; }}
sqlite3() {{ command sqlite3 "$@" | grep .; }}
jq() {{ command jq "$@" | grep -vx null; }}
curl() {{ command curl --fail "$@"; }}
contrib/run() {{ '{TOP}/contrib/run' "$@"; }}
for_a_while() {{ timeout --signal INT 3 "$@" && false || (($? == 124)); }}
"""
CRAWLED = "evcrawl crawl -q --delay 0 --text --check assets https://example.org/"
NODES = "\n".join(
    f"evcrawl crawl -q --delay 0 --db node{n}.db https://{name}/" for n, name in enumerate(DOMAINS)
)
BUILT_SITE = "mkdir public; echo '<title>Nothing is broken here</title>' >public/index.html"
REDIS = f"""redis-server redis.conf --daemonize yes
for _ in $(seq 600); do redis-cli -h {REDIS_HOST} ping >/dev/null && break; sleep 0.1; done"""


def sections(page):
    for section in re.split(r"^\.SH ", page, flags=re.M)[1:]:
        section = re.sub(r"^\.R[SE]\n", "", section, flags=re.M)
        blocks = re.findall(r"^\.(?:EX|nf)\n(.*?)^\.(?:EE|fi)$", section, re.M | re.S)
        yield section.partition("\n")[0], blocks


def is_example(heading, block):
    return not block.startswith(tuple(FILES)) and (heading == "EXAMPLES" or COMMAND.search(block))


def as_shown(block):
    page = f".TH A 1 2027-01-01\n.nf\n{block}.fi\n"
    shown = subprocess.check_output(["mandoc", "-man", "-T", "ascii"], input=page, text=True)
    return textwrap.dedent("\n".join(re.sub(".\b", "", shown).splitlines()[1:-1])).strip()


def manual_examples():
    return [
        pytest.param(template.stem, heading, id=f"{template.stem} {heading}")
        for template in sorted((TOP / "man").glob("*.in"))
        for heading, blocks in sections(template.read_text())
        if any(is_example(heading, block) for block in blocks)
    ]


def check(world, folder, blocks, setup=""):
    (folder / "domains.txt").write_text("\n".join(DOMAINS))
    (folder / "edges.txt.gz").write_bytes(gzip.compress(b"1 2\n2 3\n3 1\n"))
    commands, expected = [], []
    for block in blocks:
        for line in block.splitlines():
            is_output = block.startswith("$ ") and not line.startswith("$ ")
            (expected if is_output else commands).append(line.removeprefix("$ "))
    script = ENDLESS.sub("for_a_while ", "\n".join(commands))
    done = world.run("\n".join([PRELUDE, setup, script, "test ! -e failures"]), folder)
    assert done.returncode == 0, f"{script}\n\n{done.stdout}"
    assert [line for line in expected if line not in done.stdout.splitlines()] == [], done.stdout


def add_what_examples_look_for(site, script):
    (site / "about").write_text("<title>About</title>The grey heron has its nest by the river.")
    with (site / "index.html").open("a") as home:
        home.write('<a href="/about">About</a>')
        if "broken_fragments" in script:
            home.write('<a href="/about#history">History</a>')
        if "by_script" in script:
            home.write("<script>document.write('<a href=/birds/heron.html>Heron</a>')</script>")


def setup_for(script):
    """What the text around the examples takes for granted."""
    steps = []
    if not re.search(r"evcrawl (crawl|simulate) ", script):
        steps.append(CRAWLED)
    if "node*.db" in script and "--cluster" not in script:
        steps.append(NODES)
    if "./public" in script:
        steps.append(BUILT_SITE)
    if REDIS_HOST in script:
        steps.append(REDIS)
    return "\n".join(steps)


@pytest.mark.parametrize("name, heading", manual_examples())
def test_the_manual(name, heading, world, installed, tmp_path):
    page = dict(sections((installed / f"share/man/man{name[-1]}" / name).read_text()))
    for block in sum(page.values(), []):
        for start, file in FILES.items():
            if block.startswith(start):
                (tmp_path / file).write_text(as_shown(block) + "\n")
    blocks = [as_shown(block) for block in page[heading] if is_example(heading, block)]
    script = "\n".join(blocks)
    add_what_examples_look_for(Path(world.site), script)
    check(world, tmp_path, blocks, setup_for(script))


def test_the_help_of_crawl(world, evcrawl, tmp_path):
    examples = evcrawl.run("crawl", "--help").stdout.partition("\nExamples:\n")[2]
    assert COMMAND.search(examples)
    check(world, tmp_path, [textwrap.dedent(examples)])


def test_the_readme(world, tmp_path):
    """test_sample.py and test_package.py run the commands that build and install."""
    indented = re.findall(r"(?:^    \S.*\n(?:^      .*\n)*)+", (TOP / "README").read_text(), re.M)
    blocks = [textwrap.dedent(block) for block in indented]
    transcripts = [block for block in blocks if block.startswith("$ ")]
    tables = [re.sub(r"   +.*", "", block) for block in blocks if block.startswith("evcrawl ")]
    assert transcripts and tables
    setup = setup_for("\n".join(blocks))
    check(dataclasses.replace(world, hide_source=False), tmp_path, transcripts + tables, setup)
    assert "kingfisher" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "example",
    [
        "evcrawl status --no-such-option",
        "evcrawl status --no-such-option &\nwait",
        "evcrawl serve --no-such-option",
        "sqlite3 crawl.db 'select 1 where 0'",
        "$ echo one\ntwo",
        f"cat '{TOP}/README'",
    ],
    ids=["fails", "in the background", "endless", "no rows", "other output", "needs the source"],
)
def test_a_broken_example_is_noticed(example, world, tmp_path):
    with pytest.raises(AssertionError):
        check(world, tmp_path, [example])
