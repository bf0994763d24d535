// The scripts of this folder are joined into one, this file first and main.js last.
//
// Elements are built from nodes and strings, never from markup, so crawled text stays text.
'use strict';

/** @typedef {Node | string | null | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

const IS_SERVED = document.getElementById('menu') !== null;

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function furnish(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, String(value));
    for (const child of children)
        if (child)
            element.append(child);
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
function html(tag, attributes = {}, ...children) {
    return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
function svg(tag, attributes = {}, ...children) {
    return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes,
                   children);
}

/**
 * The policy forbids style attributes, but not this.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Record<string, string>} properties
 */
function styled(element, properties) {
    for (const [name, value] of Object.entries(properties))
        element.style.setProperty(name, value);
    return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
    const element = html('button', {type: 'button'}, label);
    element.addEventListener('click', action);
    return element;
}

/** @param {...Child} children */
function note(...children) {
    return html('p', {class: 'note'}, ...children);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
function card(title, ...children) {
    return html('div', {class: 'card'}, html('h3', {}, title), ...children);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {...Child} children
 */
function section(id, title, ...children) {
    return html('section', {id}, html('h2', {}, title), ...children);
}

/**
 * @param {HTMLElement[]} sections
 * @param {Record<string, string>} labels  by id, where the id itself will not do
 */
function sectionLinks(sections, labels = {}) {
    const links = sections.map(({id}) => html('a', {href: `#${id}`}, labels[id] ?? id));
    return html('nav', {class: 'sections', 'aria-label': 'Sections'}, ...links);
}

/** @param {...Child} cards */
function grid(...cards) {
    return html('div', {class: 'grid'}, ...cards);
}

/** @param {[label: string, value: string, tone?: string][]} figures */
function figureRow(figures) {
    const items =
        figures.map(([label, value, tone]) => html('div', {}, html('dt', {}, label),
                                                   html('dd', {class: tone ?? ''}, value)));
    return html('dl', {class: 'figures'}, ...items);
}

/**
 * @param {string} kind  what sort of page this is
 * @param {string} title
 * @param {...Child} children
 */
function pageHeading(kind, title, ...children) {
    document.title = `${title} · ${kind}`;
    return html('header', {}, html('p', {class: 'kind'}, kind),
                html('h1', {}, html('bdi', {}, title)), ...children);
}

/**
 * @param {string} path
 * @param {Attributes} parameters
 */
function addressOf(path, parameters) {
    const pairs = Object.entries(parameters).map(([name, value]) => [name, String(value)]);
    return `${path}?${new URLSearchParams(pairs)}`;
}

/**
 * @param {string} url
 * @param {string} text  the URL, or its end
 * @param {string | false} href
 */
function urlElement(url, text, href) {
    const shown = briefUrl(text);
    const attributes =
        {class: 'url', dir: 'ltr', 'data-url': url, ...(shown !== text && {title: url})};
    return href ? html('a', {...attributes, href, rel: 'noreferrer'}, shown)
                : html('span', attributes, shown);
}

/**
 * To the page itself. An imported graph's names need not be URLs, and a clipped URL leads nowhere.
 * @param {string} url
 * @param {string} text
 */
function outsideLink(url, text = url) {
    return urlElement(url, text, /^https?:\/\//.test(url) && !url.endsWith('…') && url);
}

/**
 * To the page's own view, where there is a server to show it.
 * @param {string} url
 * @param {string} text
 */
function pageLink(url, text = url) {
    return IS_SERVED && !url.endsWith('…') ? urlElement(url, text, addressOf('/page', {url}))
                                           : outsideLink(url, text);
}

/**
 * A parameter of this document's own address.
 * @param {string} name
 */
function askedFor(name) {
    return new URLSearchParams(location.search).get(name) ?? '';
}

/**
 * Links to the stretch of a list before this one and to that after, where there is one.
 * @param {(offset: number) => string} address
 * @param {{offset: number, at_once: number}} stretch
 * @param {boolean} hasMore
 */
function pagerLinks(address, {offset, at_once: length}, hasMore) {
    const previous = address(Math.max(offset - length, 0));
    return html('nav', {class: 'pager', 'aria-label': 'More'},
                offset > 0 && html('a', {href: previous, rel: 'prev'}, `Previous ${length}`),
                hasMore &&
                    html('a', {href: address(offset + length), rel: 'next'}, `Next ${length}`));
}

/**
 * The first request for a table or a search reads the whole crawl, which takes seconds if it is
 * large. This has the server do that while the reader is still busy with something else.
 * @param {...string} addresses
 */
async function prepareAhead(...addresses) {
    for (const address of addresses)
        await fetch(address).catch(() => {}); // The real request will report any failure.
}

/** @param {string} address */
async function fetchJson(address) {
    const response = await fetch(address);
    const data = await response.json();
    if (!response.ok)
        throw new Error(data.error);
    return data;
}
