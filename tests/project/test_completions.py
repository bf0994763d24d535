"""Presses Tab in each real shell, with the installed completions."""

import os
import pty
import select
import shlex
import subprocess

import pytest

from harness import wait_until

PROMPT = "ready>"
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile"],
        "source {share}/bash-completion/completions/evcrawl; PS1=rea'dy>'",
    ),
    "zsh": (
        ["zsh", "--no-rcs"],
        "fpath+={share}/zsh/site-functions; autoload compinit; compinit -u -D; PS1=rea'dy>'",
    ),
    "fish": (
        ["fish", "--no-config", "--private"],
        "set fish_complete_path {share}/fish/vendor_completions.d; "
        "function fish_prompt; echo rea'dy>'; end",
    ),
}
COMPLETED = {
    "cra": "crawl",
    "--vers": "--version",
    "crawl --max-pages-p": "crawl --max-pages-per-host",
    "crawl https://example.org/ --fres": "crawl https://example.org/ --fresh",
    "crawl --scope do": "crawl --scope domain",
    "crawl --scope=pr": "crawl --scope=prefix",
    "crawl --check as": "crawl --check assets",
    "crawl -i do": "crawl -i domains.txt",
    "export --level h": "export --level host",
    "merge -o all.db no": "merge -o all.db node.db",
    "status --db no": "status --db node.db",
    "status --max-de": "status --max-de",
    "search crawl --max-de": "search crawl --max-de",
}


class Terminal:
    def __init__(self, command, **popen):
        self.master, slave = pty.openpty()
        streams = {"stdin": slave, "stdout": slave, "stderr": slave}
        self.shell = subprocess.Popen(["setsid", "--ctty", *command], **streams, **popen)
        os.close(slave)
        self.screen = ""

    def enter(self, line, then):
        """Types a line, and waits for the prompt that follows the text `then`."""
        self.screen = ""
        os.write(self.master, f"{line}\n".encode())
        wait_until(lambda: PROMPT in self._read().partition(then)[2], repr(line))

    def _read(self):
        while select.select([self.master], [], [], 0)[0]:
            self.screen += os.read(self.master, 4096).decode(errors="replace")
        return self.screen

    def close(self):
        self.shell.kill()
        self.shell.wait()
        os.close(self.master)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, installed, tmp_path):
    (tmp_path / "domains.txt").touch()
    (tmp_path / "node.db").touch()
    recorder = tmp_path / "evcrawl"
    recorder.write_text('#!/bin/sh\necho "$*" >typed; echo RECORDED\n')
    recorder.chmod(0o755)
    # Without this folder fish starts to make completions out of every manual page.
    (tmp_path / ".local/share/fish/generated_completions").mkdir(parents=True)

    command, setup = SHELLS[shell]
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "HOME": tmp_path, "TERM": "xterm"}
    terminal = Terminal(command, cwd=tmp_path, env=environment)
    try:
        terminal.enter(setup.format(share=shlex.quote(str(installed / "share"))), then="dy>'")
        found = {}
        for typed in COMPLETED:
            terminal.enter(f"evcrawl {typed}\t", then="RECORDED")
            found[typed] = (tmp_path / "typed").read_text().strip()
    finally:
        terminal.close()
    # zsh follows an option that takes a value with "=".
    assert {typed: line.removesuffix("=") for typed, line in found.items()} == COMPLETED
