"""ReplayWeb.page in Chromium, showing one archive.

$EVCRAWL_REPLAYWEBPAGE is the folder of npm's package, which Debian lacks:
`npm pack replaywebpage@2.4.6`, unpacked."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from .browser import Browser
from .process import wait_until

EMBED = """<!doctype html><script src=ui.js></script><body style="height: 900px">
<replay-web-page source="{source}" url="{url}" embed=replayonly></replay-web-page>"""

# The archived page lies two frames down, behind several shadow roots.
FIND_FRAME = """
const search = root => {
    for (const element of root.querySelectorAll('*')) {
        if (element.matches('iframe') && element.src.includes('mp_/')) return element;
        const inner = element.shadowRoot || element.contentDocument;
        const found = inner && search(inner);
        if (found) return found;
    }
};
window.frame = search(document);
return !!window.frame && window.frame.contentDocument?.readyState == 'complete'
    && window.frame.contentDocument.URL != 'about:blank';
"""

# The replay replaces many functions inside the frame, so ours are applied to its objects.
SHOW = """
const [url, done] = arguments;
frame.onload = async () => {
    const page = frame.contentDocument;
    await page.fonts.ready;
    await new Promise(resolve => setTimeout(resolve, 200));
    const entries = performance.getEntries.call(frame.contentWindow.performance);
    const get = (name, entry) => Reflect.get(PerformanceEntry.prototype, name, entry);
    done({
        text: page.body.innerText,
        statuses: entries.filter(entry => 'responseStatus' in entry).map(entry =>
            [get('name', entry).replace(/^.*?[a-z]{2}_\\//, ''), entry.responseStatus]),
        broken: [...page.images].filter(i => i.complete && !i.naturalWidth).map(i => i.src),
        rules: [...page.styleSheets].reduce((sum, sheet) => sum + sheet.cssRules.length, 0),
    });
};
frame.src = frame.src.replace(/mp_\\/.*/, 'mp_/') + url;
"""


@dataclass(frozen=True)
class Shown:
    text: str
    loaded: set[str]  # the page and its resources
    missing: set[str]  # what the archive lacks, and images that did not decode
    css_rules: int


def package_folder() -> Path:
    folder = os.environ.get("EVCRAWL_REPLAYWEBPAGE")
    if not folder:
        pytest.skip("Debian lacks ReplayWeb.page: set $EVCRAWL_REPLAYWEBPAGE to npm's package")
    return Path(folder)


class Replay:
    """`root` is an empty folder that is served at `root_url`, with ranges."""

    def __init__(self, browser: Browser, root: Path, root_url: str) -> None:
        self._browser = browser
        self._root = root
        self._root_url = root_url
        (root / "replay").mkdir()
        shutil.copy(package_folder() / "ui.js", root)
        shutil.copy(package_folder() / "sw.js", root / "replay")

    def load(self, archive: Path, start_url: str) -> None:
        """The archive is copied under a new name, since ReplayWeb.page caches by name."""
        source = f"{len(os.listdir(self._root))}-{archive.name}"
        shutil.copy(archive, self._root / source)
        (self._root / f"{source}.html").write_text(EMBED.format(source=source, url=start_url))
        self._browser.driver.get(f"{self._root_url}{source}.html")
        wait_until(lambda: self._browser.run(FIND_FRAME), "the replay", 120)

    def show(self, url: str) -> Shown:
        result = self._browser.driver.execute_async_script(SHOW, url)
        loaded = {name for name, status in result["statuses"] if status == 200}
        missing = {name for name, status in result["statuses"] if status != 200}
        return Shown(result["text"], loaded, missing | set(result["broken"]), result["rules"])
