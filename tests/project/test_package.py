"""The release: its tarball, the Debian package made from that, and the systemd unit."""

import dataclasses
import os
import re
import shutil
import subprocess

from harness.program import TOP, program_path

WHOLE_JOB = """
evcrawl crawl --quiet --text --delay 0 https://example.org/
evcrawl analyze --quiet >/dev/null
evcrawl report --quiet -o report.html
evcrawl search --json outflow
sqlite3 crawl.db </usr/local/share/evcrawl/queries/most-linked-broken.sql
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def make_tarball(folder):
    """As `make dist` does, but outside the build folder, which other tests are using."""
    release = folder / run(program_path(plain=True), "--version").strip().replace(" ", "-")
    run("make", "-s", "-C", program_path(plain=True).parent, "distdir", f"distdir={release}")
    return release, shutil.make_archive(release, "gztar", folder, release.name)


def test_a_release_holds_every_file(tmp_path):
    release, _ = make_tarball(tmp_path)
    left_out = [
        str(path.relative_to(TOP))
        for folder in ("contrib", "man", "src", "tests")
        for path in (TOP / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc" and not path.name.endswith("~")
        if not (release / path.relative_to(TOP)).exists()
    ]
    assert left_out == []


def test_the_package_depends_on_the_libraries_that_contrib_run_installs():
    def libraries(name):
        return set(re.findall(r"^ ?(\S+-dev)\b", (TOP / "contrib" / name).read_text(), re.M))

    # libc6-dev is build-essential, and the sections after [build] are for the tests.
    build = (TOP / "contrib/packages").read_text().split("\n[")[1].split()
    assert libraries("debian/control") == libraries("packages") & set(build) - {"libc6-dev"}


def test_the_tarball_gives_a_clean_package_that_works_without_the_source(world, tmp_path):
    """Unoptimised and without the unit tests, to be quick."""
    release, tarball = make_tarball(tmp_path)
    shutil.rmtree(release)
    maintainer = {"DEBFULLNAME": "evcrawl tests & co", "DEBEMAIL": "tests@example.org"}
    environment = {**os.environ, **maintainer, "DEB_BUILD_OPTIONS": "noopt nocheck"}
    package = run(TOP / "contrib/build-deb", tmp_path, tarball, env=environment).strip()
    assert run("dpkg-deb", "--field", package, "Maintainer") == (
        "evcrawl tests & co <tests@example.org>\n"
    )
    run("lintian", "--fail-on", "error,warning", *tmp_path.glob("*.changes"))

    shutil.rmtree(release)
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    prefix = tmp_path / "root/usr"
    assert (prefix / "share/zsh/vendor-completions/_evcrawl").exists()
    done = dataclasses.replace(world, prefix=str(prefix)).run(WHOLE_JOB, tmp_path)
    assert done.returncode == 0, done.stdout
    assert "https://example.org/birds/moorhen.html" in done.stdout
    assert "https://example.org/birds/kingfisher.html|404|1|" in done.stdout
    assert "kingfisher" in (tmp_path / "report.html").read_text()


def test_systemd_accepts_the_unit(world, tmp_path):
    """It finds the program and the manual page that the unit names, and warns of nothing."""
    unit = "/usr/local/share/evcrawl/evcrawl-recrawl@.service"
    done = world.run(f"systemd-analyze verify --recursive-errors=no {unit}", tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
