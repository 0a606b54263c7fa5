// Small parts that several views share.

import { element } from './dom.js';
import { formatRelative, formatTime } from './format.js';
import { OVERVIEW_URL } from './routes.js';

/** @import { Child } from "./dom.js" */
/** @import { View } from "./types.js" */

const GOOD = { tone: 'good', glyph: '✓' };
const BAD = { tone: 'bad', glyph: '✕' };
const WARNING = { tone: 'warning', glyph: '!' };
const UNTESTED = { tone: 'neutral', glyph: '–' };
const UNKNOWN = { tone: 'neutral', glyph: '?' };

/** Each tone has a glyph, so that colour is never the only sign. @type {Record<string, typeof GOOD>} */
const LOOKS = {
    ok: GOOD,
    pass: GOOD,
    failing: BAD,
    missing: BAD,
    fail: BAD,
    crash: BAD,
    timeout: BAD,
    error: BAD,
    stale: WARNING,
    slow: WARNING,
    known: WARNING,
    skip: UNTESTED,
    busy: UNTESTED,
};

/** @param {string} label a state, an outcome or "known" */
export function look(label) {
    return LOOKS[label] ?? UNKNOWN;
}

/** @param {string} label */
export function glyph(label) {
    return element('span.glyph', { 'aria-hidden': 'true' }, look(label).glyph);
}

/** @param {string} label */
export function badge(label) {
    return element(`span.badge.${look(label).tone}`, {}, glyph(label), label);
}

/** @param {string} time @param {string} now */
export function relativeTime(time, now) {
    return element('time', { datetime: time, title: formatTime(time) }, formatRelative(time, now));
}

/** Leaves out the pairs that have no value. @param {[string, Child][]} pairs */
export function facts(pairs) {
    const items = pairs.map(
        ([name, value]) =>
            value && element('div', { 'data-key': name }, element('dt', {}, name), element('dd', {}, value)),
    );
    return element('dl.facts', {}, ...items);
}

/** @param {string | null | undefined} text */
export function code(text) {
    return text ? element('code', {}, text) : null;
}

/**
 * @param {string[]} headings each with the classes of its column: "Time.number"
 * @param {{key: string | number, cells: Child[]}[]} rows
 */
export function table(headings, rows) {
    const columns = headings.map((heading) => heading.split('.'));
    /** @param {string} tag @param {number} index */
    const cell = (tag, index) => [tag, ...columns[index].slice(1)].join('.');
    const head = columns.map(([name], index) => element(cell('th', index), { scope: 'col' }, name));
    const body = rows.map(({ key, cells }) =>
        element('tr', { 'data-key': key }, ...cells.map((content, index) => element(cell('td', index), {}, content))),
    );
    return element('table', {}, element('thead', {}, element('tr', {}, ...head)), element('tbody', {}, ...body));
}

/** @param {string} heading @param {Child} aside @param {Child[]} content */
export function section(heading, aside, ...content) {
    const header = element('header', {}, element('h2', {}, heading), aside && element('p.muted', {}, aside));
    return element('section', { 'data-key': heading }, header, ...content);
}

/** @param {string} headline @param {Child[]} advice */
export function emptyState(headline, ...advice) {
    return element('div.panel.empty', {}, element('strong', {}, headline), element('p.muted', {}, ...advice));
}

/** @param {Child[]} parts */
export function warning(...parts) {
    return element('p.notice.warning', {}, glyph('known'), element('span', {}, ...parts));
}

/** The way from the overview to the view. @param {[string, string][]} links name and URL */
export function breadcrumbs(...links) {
    const items = [['Overview', OVERVIEW_URL], ...links].map(([name, href]) => element('a', { href }, name));
    return element('nav.breadcrumbs', { 'aria-label': 'Breadcrumbs' }, ...items);
}

/**
 * The large statement at the top of a view.
 * @param {string} label @param {string} heading @param {Child[]} content
 */
export function verdict(label, heading, ...content) {
    const text = element('div', {}, element('h1', {}, heading), ...content);
    return element(`div.verdict.${look(label).tone}`, { 'data-key': 'verdict' }, glyph(label), text);
}

/** @param {string} headline @param {string} advice @returns {View} */
export function deadEnd(headline, advice) {
    return { title: headline, content: [breadcrumbs(), verdict('unknown', headline, element('p', {}, advice))] };
}
