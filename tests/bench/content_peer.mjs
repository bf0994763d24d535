// Usage: node content_peer.mjs PEERS readability|defuddle < LIST
//
// Each line of LIST is a file and its URL, as JSON. For each, prints the main content's HTML as a
// JSON string. PEERS is the folder that holds node_modules. Both get linkedom, the fastest DOM
// that they run on.
import {readFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join} from 'node:path';

const [peers, name] = process.argv.slice(2);
const require = createRequire(join(peers, 'index.js'));
const {parseHTML} = require('linkedom');

const extractors = {
    readability: () => {
        const {Readability} = require('@mozilla/readability');
        return document => new Readability(document).parse();
    },
    defuddle: () => {
        const {Defuddle} = require(join(peers, 'node_modules/defuddle/dist/node.js'));
        return (document, url) => Defuddle(document, url, {useAsync: false});
    },
};
const extract = extractors[name]();
const print = console.log;
console.log = console.warn = console.error = () => {};

for (const line of readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
    const [file, url] = JSON.parse(line);
    let content = null;
    try {
        content = (await extract(parseHTML(readFileSync(file, 'utf8')).document, url))?.content ?? '';
    } catch {
        // The page counts as one on which the tool failed.
    }
    print(JSON.stringify(content));
}
