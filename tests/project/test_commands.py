"""What is built and shipped beside the program: the manual, the completions and contrib/run."""

import re
import subprocess

import pytest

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


def test_a_template_that_names_no_command_stops_the_build(evcrawl):
    template = evcrawl.file("page.in", "@OPTIONS nonsense@\n")
    done = subprocess.run([BUILD / "man/describe", "page", template], capture_output=True)
    assert done.returncode == 1 and b"nonsense" in done.stderr


@pytest.mark.parametrize(
    "line, expected",
    [
        ("evcrawl cr", ["crawl"]),
        ("evcrawl crawl --max-pages", ["--max-pages", "--max-pages-per-host"]),
        ("evcrawl crawl --scope ", ["any", "domain", "host", "prefix"]),
        ("evcrawl crawl -i ", []),
        ("evcrawl status --max", []),
    ],
)
def test_bash_completion(line, expected):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _evcrawl evcrawl "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, BUILD / "completions/evcrawl", *line.split(" ")]
    assert sorted(subprocess.check_output(command, text=True).split()) == expected


def test_contrib_run_crawls_the_sample_site():
    shown = subprocess.run([TOP / "contrib/run"], capture_output=True, text=True, timeout=600)
    assert shown.returncode == 0, shown.stderr
    assert re.search(r"/birds/heron\.html,\S+/birds/moorhen\.html,1$", shown.stdout, re.M)
    assert re.search(r"/kingfisher\.html +fetched +404", shown.stdout)
    assert re.search(r"/draft\.html +skipped +robots", shown.stdout)
