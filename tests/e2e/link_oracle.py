"""The links of a page by other people's code: html5lib builds the tree and Node resolves URLs."""

import json
import re
import subprocess
from typing import Any, Iterator, Mapping

import html5lib

XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
RESOLVE = """
const pairs = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(pairs.map(([reference, base, page]) => {
    try {
        const url = new URL(reference, new URL(base, page));
        url.hash = url.username = url.password = "";
        return /^https?:$/.test(url.protocol) ? url.href : null;
    } catch {
        return null;
    }
})));
"""

Link = tuple[str, str]  # kind and target


def _elements(root: Any) -> Iterator[tuple[str, Mapping[str, str]]]:
    """In tree order, without comments and the contents of templates."""
    stack = [root]
    while stack:
        element = stack.pop()
        if isinstance(element.tag, str) and element.tag != "template":
            yield element.tag.rpartition("}")[2], element.attrib
            stack.extend(reversed(element))


def _reference(tag: str, attributes: Mapping[str, str]) -> tuple[str, str | None]:
    if tag in ("a", "area"):
        return "a", attributes.get("href", attributes.get(XLINK_HREF))
    if tag in ("frame", "iframe"):
        return "frame", attributes.get("src") or None
    for rel in ("canonical", "alternate", "next", "prev"):
        if tag == "link" and rel in attributes.get("rel", "").lower().split():
            return rel if rel == "canonical" else "alternate", attributes.get("href")
    if tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
        match = re.fullmatch(r"\d+; *(?:url=)?(.+)", attributes.get("content", ""), re.I)
        return "refresh", match[1] if match else None
    return "", None


def links_of(pages: Mapping[str, bytes]) -> dict[str, list[Link]]:
    """`pages` maps URLs to bodies in UTF-8."""
    found = []
    for url, body in pages.items():
        tree = html5lib.parse(body, namespaceHTMLElements=False, transport_encoding="utf-8")
        elements = list(_elements(tree))
        base = next((a["href"] for tag, a in elements if tag == "base" and "href" in a), "")
        references = (_reference(*element) for element in elements)
        found += [(kind, text, base, url) for kind, text in references if text is not None]

    request = json.dumps([entry[1:] for entry in found])
    targets = json.loads(subprocess.check_output(["node", "-e", RESOLVE], input=request, text=True))
    links: dict[str, list[Link]] = {url: [] for url in pages}
    for (kind, _, _, url), target in zip(found, targets, strict=True):
        if target:
            links[url].append((kind, target))
    return links
