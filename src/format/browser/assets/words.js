// Numbers and outcomes as people read them.

/** @typedef {number | string | null} Outcome  a status, or the name of a reason or a state */

/** @type {Record<string, string>} The program's own reasons are added from the page's data. */
const MEANINGS = {
    loop: 'its redirects never end',
    queued: 'waiting for its turn',
};

/** How many characters of each end of a long URL are shown. */
const URL_END_LENGTH = 50;

/** @param {number} number */
function formatCount(number) {
    return Math.round(number).toLocaleString('en');
}

/** @param {number} number */
function formatReal(number) {
    return number.toLocaleString('en', {maximumSignificantDigits: 3});
}

/** @param {number} number */
function formatCompact(number) {
    return number.toLocaleString('en', {notation: 'compact', maximumSignificantDigits: 3});
}

/** @param {number} share */
function formatShare(share) {
    return `${formatReal(100 * share)}%`;
}

/** @param {number} bytes */
function formatSize(bytes) {
    const units = ['B', 'kB', 'MB', 'GB', 'TB'];
    const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
    return `${formatReal(bytes / 1000 ** power)} ${units[power]}`;
}

/** @param {number} ms */
function formatDuration(ms) {
    /** @type {[number, string][]} */
    const units = [[86400e3, 'd'], [3600e3, 'h'], [60e3, 'min'], [1e3, 's']];
    const [size, name] = units.find(([least]) => ms >= least) ?? [1, 'ms'];
    return `${formatReal(ms / size)} ${name}`;
}

/** @param {number | string} moment */
function formatMoment(moment) {
    return `${new Date(moment).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}

/**
 * @param {number} count
 * @param {string} noun  with a regular plural
 */
function counted(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * With the letters of other scripts in place of their escapes. Spaces and invisible characters stay
 * escaped, so that what is shown cannot pass for another URL.
 * @param {string} url
 */
function readableUrl(url) {
    return url.replace(/%[c-f][0-9a-f](%[89ab][0-9a-f])+/gi, escapes => {
        const character = new URLSearchParams(`c=${escapes}`).get('c') ?? '';
        const isLetter = /^[\p{L}\p{M}\p{N}\p{P}]$/u.test(character) && !/\p{DI}/u.test(character);
        return isLetter ? character : escapes;
    });
}

/**
 * Long URLs often differ only at their ends, so it is the middle that goes.
 * @param {string} url
 */
function briefUrl(url) {
    const characters = [...readableUrl(url)];
    if (characters.length > 2 * URL_END_LENGTH)
        characters.splice(URL_END_LENGTH, characters.length - 2 * URL_END_LENGTH, '…');
    return characters.join('');
}

/**
 * The class that colours it.
 * @param {Outcome} outcome
 */
function toneOf(outcome) {
    if (typeof outcome === 'number') {
        const isRefusal = [401, 403, 407, 429, 503].includes(outcome) || outcome > 599;
        return outcome < 300 ? 'good' : outcome < 400 ? 'info' : isRefusal ? 'warn' : 'bad';
    }
    const failures =
        ['dns', 'connect', 'tls', 'timeout', 'reset', 'protocol', 'headers', 'loop', 'redirects'];
    return failures.includes(outcome ?? '') ? 'bad' : 'quiet';
}

/** @param {Outcome} outcome */
function badge(outcome) {
    return outcome !== null &&
           html('span', {class: `badge ${toneOf(outcome)}`, title: MEANINGS[outcome] ?? ''},
                String(outcome));
}

/** @param {'error' | 'warning' | 'note'} severity */
function severityBadge(severity) {
    const tones = {error: 'bad', warning: 'warn', note: 'quiet'};
    return html('span', {class: `badge ${tones[severity]}`}, severity);
}

/**
 * A title of nothing but spaces or invisible characters would make a link that cannot be tapped.
 * @param {string | null | undefined} text
 */
function isVisible(text) {
    return /[^\s\p{C}\p{M}\p{DI}\u2800]/u.test(text ?? '');
}
