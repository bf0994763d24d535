/**
 * Gives the document as HTML, with open shadow roots written out in place, as a visitor sees them;
 * where a script has taken the visitor, or ""; and whether a heading says that there is no page.
 * @param {string} page the URL that was asked for
 * @param {string} navigation where a script tried to go, or ""
 * @param {number} limit the HTML is null if it would have more characters
 */
function serialize(page, navigation, limit) {
    const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
    const RAW_TEXT = /^(script|style|xmp|iframe|noembed|noframes)$/;
    const NOT_FOUND = /^\W*(error\W*)?404\b|^\W*(\w+ )?not found\b/i;
    const LONE_SURROGATE = /\p{Surrogate}/gu;

    /** @param {string} text */
    function escaped(text) {
        return text.replace(/[&<"]/g, character => `&#${character.charCodeAt(0)};`);
    }

    /** @param {URL} url */
    function placeOf(url) {
        const route = url.hash.match(/^#(!\/?|\/)[^/?#][^?#]*/)?.[0] ?? "";
        return (url.pathname + "/").replace(/\/+$/, "") + route.replace(/\/$/, "");
    }

    // A router may have changed the address without loading anything: /old became /new. What it
    // does once the page is scrolled, such as naming the next article, leads nowhere.
    function destination() {
        if (document.querySelector('meta[http-equiv="refresh" i]'))
            return "";
        const address = Reflect.get(window, Symbol.for("address before scrolling")) ?? page;
        return navigation || (placeOf(new URL(address)) === placeOf(new URL(page)) ? "" : address);
    }

    // Relative links mean something else once /guide has become /guide/.
    function baseTag() {
        const hasMoved = location.pathname !== new URL(page).pathname;
        return hasMoved ? `<base href="${escaped(document.baseURI)}">` : "";
    }

    function saysNotFound() {
        const headings = [...document.querySelectorAll("title, h1, h2, h3")];
        return headings.some(heading => NOT_FOUND.test(heading.textContent ?? ""));
    }

    /**
     * docsify writes the place "usage" in the page "#/guide" as "#/guide?id=usage".
     * @param {Element} element
     * @param {string} name
     */
    function valueOf(element, name) {
        const value = element.getAttribute(name) ?? "";
        // A query is escaped in the page's own encoding, which the result no longer has.
        if (name === "href" && element instanceof HTMLAnchorElement &&
            document.characterSet !== "UTF-8" && /\?.*[^ -~]/.test(value))
            return element.href;
        const isDocsifyLink = name === "href" && "$docsify" in window;
        return isDocsifyLink ? value.replace(/(#\/[^?]*)\?id=/, "$1#") : value;
    }

    /** @param {Element} element */
    function startTag(element) {
        let tag = "<" + element.localName;
        for (const name of element.getAttributeNames())
            tag += ` ${name}="${escaped(valueOf(element, name))}"`;
        return tag + ">" + (element === document.head ? baseTag() : "");
    }

    /** @param {Element} element */
    function contentOf(element) {
        if (RAW_TEXT.test(element.localName))
            return [(element.textContent ?? "").replace(/<(?=\/|!--)/g, "\\u003c")];
        const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
        return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes;
    }

    // No request shows that a script has left for about:blank or for a blob.
    if (!location.protocol.startsWith("http"))
        return {};

    let html = document.doctype ? "<!DOCTYPE html>" : "";
    /** @type {(Node|string)[]} */
    const pending = [document.documentElement];
    while (pending.length > 0 && html.length <= limit) {
        const node = pending.pop();
        if (typeof node === "string") {
            html += node;
        } else if (node instanceof Text) {
            html += escaped(node.data);
        } else if (node instanceof Element && node.localName !== "noscript") {
            html += startTag(node);
            if (VOID.test(node.localName))
                continue;
            pending.push(`</${node.localName}>`);
            const content = contentOf(node);
            for (let i = content.length; i-- > 0;)
                pending.push(content[i]);
        }
    }
    return {
        html: html.length <= limit ? html.replace(LONE_SURROGATE, "\ufffd") : null,
        destination: destination(),
        saysNotFound: saysNotFound(),
    };
}
