"""contrib/run with no arguments: what a newcomer sees first."""

import re
import shutil
import subprocess

from harness.program import TOP


def test_contrib_run_crawls_the_sample_site():
    shown = subprocess.run([TOP / "contrib/run"], capture_output=True, text=True, timeout=600)
    assert shown.returncode == 0, shown.stderr
    assert re.search(r"/birds/heron\.html,\S+/birds/moorhen\.html,1$", shown.stdout, re.M)
    assert re.search(r"/kingfisher\.html +fetched +404", shown.stdout)
    assert re.search(r"/draft\.html +skipped +robots", shown.stdout)
    (report,) = re.findall(r"file://(.+)", shown.stdout)
    assert "kingfisher" in open(report).read()


def test_without_sudo_the_command_for_root_is_named(tmp_path):
    for tool in ("dirname", "awk", "sed", "tr", "comm", "sort"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    (tmp_path / "dpkg-query").symlink_to(shutil.which("true"))
    # Bash takes EUID from the environment, so this holds when root runs the tests too.
    environment = {"PATH": tmp_path, "EUID": "1000"}
    done = subprocess.run([TOP / "contrib/run"], env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.search(r"as root, run:\n.*/install-packages autoconf .* zlib1g-dev\n$", done.stderr)
