"""Anchors and on-page facts by other people's code: html5lib builds the tree."""

import re
from typing import Any, Iterator, Mapping
from urllib.parse import quote, unquote, urldefrag, urljoin

import html5lib

SPACE = "\t\n\f\r "
UNSEEN = {"script", "style", "template", "title", "textarea", "iframe", "noembed", "noframes"}
FRAGMENT_SAFE = "!#$%&'()*+,/:;=?@[\\]^{|}"


def elements_of(body: bytes) -> list[Any]:
    """In tree order, without comments and the contents of templates."""
    found = []
    stack = [html5lib.parse(body, namespaceHTMLElements=False, transport_encoding="utf-8")]
    while stack:
        element = stack.pop()
        if isinstance(element.tag, str):
            found.append(element)
            if element.tag != "template":
                stack.extend(reversed(element))
    return found


def _links(url: str, elements: list[Any]) -> Iterator[tuple[str, str]]:
    base = next((e.get("href") for e in elements if e.tag == "base" and "href" in e.attrib), "")
    for element in elements:
        if element.tag.rpartition("}")[2] in ("a", "area") and "#" in element.get("href", ""):
            href = element.get("href").strip(SPACE)
            target = urldefrag(urljoin(urljoin(url, base), href.partition("#")[0])).url
            yield target, href.partition("#")[2]


def broken_fragments(pages: Mapping[str, bytes]) -> set[tuple[str, str, str]]:
    """The source, target and fragment of each, among these pages."""
    anchors, links = {}, []
    for url, body in pages.items():
        elements = elements_of(body)
        names = {e.get("name") for e in elements if e.tag == "a"}
        anchors[url] = names | {e.get("id") for e in elements}
        links += [(url, *link) for link in _links(url, elements)]
    return {
        (source, target, fragment)
        for source, target, fragment in links
        if target in anchors
        and fragment.lower() not in ("", "top")
        and not {quote(fragment, FRAGMENT_SAFE), unquote(fragment)} & anchors[target]
    }


def _phrase(text: str | None) -> str | None:
    """Cut to the limit that evcrawl-seo(7) states, which one saved description passes."""
    text = text and text.strip(SPACE).encode()[:4096].decode(errors="ignore")
    return text and re.sub(f"[{SPACE}]+", " ", text).strip(" ")


def _ink(element: Any) -> str:
    """The visible text without its white space, which depends on what counts as a block."""
    if not isinstance(element.tag, str) or element.tag in UNSEEN:
        return ""
    if element.tag.endswith(("}script", "}style")):
        return ""
    inside = "".join(_ink(child) + (child.tail or "") for child in element)
    return re.sub(f"[{SPACE}]", "", (element.text or "") + inside)


def _has_rel(element: Any, word: str) -> bool:
    words = element.get("rel", "").lower().split()
    return element.tag == "link" and word in words and bool(element.get("href", "").strip())


def facts_of(body: bytes) -> dict[str, Any]:
    elements = elements_of(body)

    def meta(name: str) -> list[Any]:
        named = (e for e in elements if e.tag == "meta" and "content" in e.attrib)
        return [_phrase(e.get("content")) for e in named if e.get("name", "").lower() == name]

    def open_graph(name: str) -> str | None:
        tags = (e for e in elements if e.tag == "meta" and "content" in e.attrib)
        named = (e for e in tags if e.get("property", e.get("name", "")).strip().lower() == name)
        return next((_phrase(e.get("content")) for e in named), None)

    titles = [_phrase(e.text or "") for e in elements if e.tag == "title"]
    images = [e for e in elements if e.tag == "img"]
    scripts = [e for e in elements if e.tag == "script" and "ld+json" in e.get("type", "").lower()]
    alternates = [
        e for e in elements if _has_rel(e, "alternate") and "html" in e.get("type", "html")
    ]
    return {
        "title": next(iter(titles), None) or None,
        "titles": len(titles),
        "descriptions": len(meta("description")),
        **{f"og_{name}": open_graph(f"og:{name}") for name in ("title", "type", "image", "url")},
        "description": next(iter(meta("description")), None),
        "viewport": next(iter(meta("viewport")), None),
        "robots": ", ".join(filter(None, meta("robots"))) or None,
        "language": _phrase(elements[0].get("lang", elements[0].get("xml:lang"))),
        "has_canonical": any(_has_rel(e, "canonical") for e in elements),
        "headings": [(int(e.tag[1]), _ink(e)) for e in elements if re.fullmatch("h[1-6]", e.tag)],
        "alts": [_phrase(e.get("alt")) for e in images],
        "sized": ["width" in e.attrib and "height" in e.attrib for e in images],
        "hreflangs": {_phrase(e.get("hreflang")) for e in alternates} - {None},
        "json_ld": [text for e in scripts if (text := (e.text or "").strip(SPACE))],
    }
