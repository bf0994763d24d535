"""contrib/crawl_orders.py, on a model and a site small enough for a test."""

import subprocess

from harness.program import TOP, program_path


def test_it_prints_tables_and_draws_plots(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text("".join(f"<a href={n}.html>{n}</a>" for n in range(19)))
    for n in range(19):
        (site / f"{n}.html").write_text("<a href=/>home</a>")
    options = "--pages 2000 --seeds 1 --settings linkless --sites site --output plots".split()
    command = [TOP / "contrib/crawl_orders.py", "--evcrawl", program_path(), *options]
    lines = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()

    rows = [line.split() for line in lines]
    (crawled,) = [row[2:] for row in rows if row[:2] == ["pages", "crawled"]]
    assert len(crawled) == 4 and all(int(count.replace(",", "")) > 500 for count in crawled)
    # The first page of the 20 is the centre of a star.
    centre = (0.15 / 20 + 0.85) / 1.85
    assert [row[1] for row in rows if row[:1] == ["opic"]] == [f"{centre:.2f}"]
    for name in ("model-linkless.png", "site-1.png"):
        assert (tmp_path / "plots" / name).read_bytes().startswith(b"\x89PNG")
