"""contrib/run with no arguments: what a newcomer sees first."""

import re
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
