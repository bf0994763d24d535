"""The manual pages, and the tool that builds them."""

import re
import subprocess

from harness.program import TOP, program_path

BUILD = program_path(plain=True).parent


def commands(evcrawl):
    names = re.findall(r"^  (\w+) ", evcrawl.run("--help").stdout, re.M)
    assert "crawl" in names
    return names


def test_the_manual_lists_every_option_of_every_command(evcrawl):
    pages = [BUILD / "man" / template.stem for template in (TOP / "man").glob("*.1.in")]
    manual = "".join(page.read_text() for page in pages).replace("\\-", "-")
    for command in commands(evcrawl):
        options = re.findall(
            r"^  (?:-\w, )?(--[\w-]+)", evcrawl.run(command, "--help").stdout, re.M
        )
        assert [option for option in options if f"\\fB{option}\\fR" not in manual] == [], command


def test_the_options_of_crawl_come_in_short_groups(evcrawl):
    groups = re.findall(r"^(\w.*):\n((?:  .*\n)+)", evcrawl.run("crawl", "--help").stdout, re.M)
    sizes = {heading: len(re.findall(r"^  -", body, re.M)) for heading, body in groups}
    assert list(sizes)[-1] == "Examples" and max(sizes.values()) <= 14


def test_a_template_that_names_no_command_stops_the_build(evcrawl):
    template = evcrawl.file("page.in", "@OPTIONS nonsense@\n")
    done = subprocess.run([BUILD / "man/describe", "page", template, "/"], capture_output=True)
    assert done.returncode == 1 and b"nonsense" in done.stderr


def test_long_lines_are_folded_without_changing_what_is_shown(evcrawl):
    def shown(page):
        return subprocess.check_output(["mandoc", "-man", "-T", "ascii"], input=page, text=True)

    words = "a word. .dot 'quote a\\ b (so.) " * 6
    lines = "".join(f"{'x' * shift} {words}end\n" for shift in range(1, 32))
    page = f".TH A 1 2027-01-01\n.SH A\n{lines}.EX\n{words}\n.EE\n.TP\n{words}\nbody\n"
    command = [BUILD / "man/describe", "page", evcrawl.file("page.in", page), "/"]
    folded = subprocess.check_output(command, text=True)
    assert shown(folded) == shown(page)
    assert [line for line in folded.splitlines() if len(line) > 80] == [words, words]


def test_the_readme_lists_every_page():
    pages = {"{}({})".format(*path.stem.split(".")) for path in (TOP / "man").glob("*.in")}
    assert set(re.findall(r"^  (evcrawl\S*\(\d\))  ", (TOP / "README").read_text(), re.M)) == pages
