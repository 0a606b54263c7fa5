// Text to be read as it is: kernel source, logs and commands.

import { drawn, element } from '../dom.js';
import { toast } from './dialog.js';
import { icon } from './badges.js';

/** Colouring more would hold up the page. */
const MOST_COLOURED = 40_000;
const KEYWORDS =
    '(?:__)?(?:kernel|global|local|constant|private)|break|case|const|continue|default|do|else|enum|for|goto|if|inline|' +
    'restrict|return|sizeof|static|struct|switch|typedef|union|volatile|while';
const TYPES = 'void|bool|size_t|unsigned|(?:u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)?';
const TOKEN = new RegExp(
    [
        String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
        String.raw`(?<literal>"(?:[^"\\\n]|\\.)*"|\b\d[\w.]*)`,
        String.raw`(?<keyword>#\w+|\b(?:${KEYWORDS})\b)`,
        String.raw`(?<type>\b(?:${TYPES})\b)`,
    ].join('|'),
    'g',
);

/** @param {string} source */
function coloured(source) {
    const nodes = [];
    let done = 0;
    for (const { 0: token, index = 0, groups = {} } of source.slice(0, MOST_COLOURED).matchAll(TOKEN)) {
        nodes.push(
            source.slice(done, index),
            element(`span.${Object.keys(groups).find((kind) => groups[kind])}`, {}, token),
        );
        done = index + token.length;
    }
    return [...nodes, source.slice(done)];
}

/** @param {string} text */
async function copy(text) {
    // Over plain HTTP to another machine there is no clipboard.
    const copied = await navigator.clipboard?.writeText(text).then(
        () => true,
        () => false,
    );
    toast(copied ? 'Copied.' : 'The browser does not let this page copy; select the text instead.');
}

/** @param {string} what @param {string} text */
export function copyButton(what, text) {
    return element(
        'button.plain',
        { 'aria-label': `Copy the ${what}`, title: 'Copy', onclick: () => copy(text) },
        icon('copy'),
    );
}

/** @param {string} source */
export function lineCount(source) {
    return source.trimEnd().split('\n').length;
}

/** @param {string} source OpenCL C @param {boolean} whole or else in a box that scrolls */
export function sourceListing(source, whole) {
    const attributes = { 'data-key': 'source', role: 'group', 'aria-label': 'OpenCL C source', tabindex: 0 };
    return drawn(`div.panel.listing${whole ? '.whole' : ''}`, attributes, [source], (node) => {
        const numbers = Array.from({ length: lineCount(source) }, (_, index) => index + 1).join('\n');
        const text = element('pre.source', {}, ...coloured(source.trimEnd()));
        node.replaceChildren(element('pre.numbers', { 'aria-hidden': 'true' }, numbers), text);
    });
}

/** @param {string} label @param {string} text */
export function logListing(label, text) {
    return element(
        'div.panel.listing',
        { role: 'group', 'aria-label': label, tabindex: 0 },
        element('pre.log', {}, text),
    );
}

/** @param {string} what @param {string} text */
export function command(what, text) {
    return element('span.command', {}, element('code', {}, text), copyButton(what, text));
}
