// Small parts that several views share.

import { ApiError } from '../api.js';
import { element } from '../dom.js';
import { formatRelative, formatTime } from '../format.js';
import { deviceUrl, OVERVIEW_URL } from '../routes.js';
import { appearance, icon, sign } from './badges.js';

/** @import { Child } from "../dom.js" */
/** @import { Device, Run, Status, View } from "../types.js" */

/** @param {string} time @param {string} now */
export function relativeTime(time, now) {
    return element('time', { datetime: time, title: formatTime(time) }, formatRelative(time, now));
}

/** @param {string} time @param {string} now */
export function fullTime(time, now) {
    const ago = element('span.muted', {}, ` (${formatRelative(time, now)})`);
    return element('time', { datetime: time }, formatTime(time), ago);
}

/** @param {string} href @param {Child[]} content */
export function link(href, ...content) {
    return element('a', { href }, ...content);
}

/** @param {string} href @param {string} words */
export function download(href, words, style = 'button') {
    return element(`a.${style}`, { href, download: true }, icon('download'), words);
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
 * What tells a card from its siblings of the same name: "GPU 3, 0000:41:00.0", or else its id.
 * @param {Run["device"] | Device} device
 */
export function placeOf({ id, pci, card }) {
    return [typeof card?.index === 'number' && `GPU ${card.index}`, pci].filter(Boolean).join(', ') || id;
}

/** @param {Run["device"] | Device} device @returns {[string, Child][]} */
export function cardFacts({ pci, card }) {
    return [
        ['PCI address', pci],
        ['GPU index', card?.index?.toString()],
        ['Slot', card?.slot],
        ['Serial number', code(card?.serial)],
        ['Board', card?.board],
        ['VBIOS', card?.vbios],
    ];
}

/**
 * A device that is no longer watched has no page.
 * @param {Status} status @param {string | Run["device"]} named its id, or what a run says of it
 */
export function deviceLink(status, named) {
    const id = typeof named === 'string' ? named : named.id;
    const device = status.devices.find((each) => each.id === id);
    if (!device) return typeof named === 'string' ? id : `${named.name} (${placeOf(named)})`;
    return element('a.device', { href: deviceUrl(id) }, device.name, ' ', element('small', {}, placeOf(device)));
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

/** A panel whose content may be wider than the screen. @param {string} label @param {Child} content */
export function scroller(label, content) {
    return element('div.panel.scroller', { role: 'group', 'aria-label': label, tabindex: 0 }, content);
}

/** @param {string} heading @param {Child} aside @param {Child[]} content */
export function section(heading, aside, ...content) {
    const header = element('header', {}, element('h2', {}, heading), aside && element('div.aside', {}, aside));
    return element('section', { 'data-key': heading }, header, ...content);
}

/** A small panel that answers one question. @param {string} heading @param {Child[]} content */
export function box(heading, ...content) {
    return element('div.panel.box', { 'data-key': heading }, element('h2', {}, heading), ...content);
}

/** @param {string} headline @param {Child[]} advice */
export function emptyState(headline, ...advice) {
    return element('div.panel.empty', {}, element('strong', {}, headline), element('p.muted', {}, ...advice));
}

/** @param {string} tone @param {string} iconName @param {Child} words @param {Child} [action] */
export function notice(tone, iconName, words, action) {
    return element(`div.notice.${tone}`, {}, icon(iconName), element('p', {}, words), action);
}

/** @param {string} words */
export function warning(words) {
    return notice('warning', 'warning', words);
}

/**
 * The states come from the daemon's memory, and must show even if its database does not answer.
 * @param {string} what @param {Promise<Child>} part
 */
export function orWarning(what, part) {
    return part.catch((/** @type {Error} */ error) => warning(`${what} cannot be read: ${error.message}`));
}

/** Links of which one is the present choice. @param {string} label @param {[Child, string, boolean][]} choices */
export function segments(label, choices) {
    const links = choices.map(([words, href, chosen]) =>
        element('a', { href, 'aria-current': chosen && 'true' }, words),
    );
    return element('div.segments', { role: 'group', 'aria-label': label }, ...links);
}

/**
 * @param {string} label @param {[string, string][]} choices values and their names
 * @param {string} chosen @param {(value: string) => string} urlOf
 */
export function chooser(label, choices, chosen, urlOf) {
    const listed = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
    const options = listed.map(([value, name]) => element('option', { value, selected: value === chosen }, name));
    const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => (location.hash = urlOf(target.value));
    return element('select', { 'aria-label': label, 'data-key': label, 'data-choice': chosen, onchange }, ...options);
}

/** @param {Child[]} controls */
export function toolbar(...controls) {
    return element('div.toolbar', {}, ...controls);
}

/** The way from the overview to the view. @param {Child[]} steps */
export function breadcrumbs(...steps) {
    const items = [link(OVERVIEW_URL, 'Overview'), ...steps].map((step) => step && element('li', {}, step));
    return element('nav.breadcrumbs', { 'aria-label': 'Breadcrumbs' }, element('ol', {}, ...items));
}

/**
 * The large statement at the top of a view.
 * @param {string} label @param {string} heading @param {Child} reason @param {Child[]} actions
 */
export function verdict(label, heading, reason, ...actions) {
    return element(
        `div.verdict.${appearance(label).tone}`,
        { 'data-key': 'verdict' },
        element('span.disc', {}, sign(label)),
        element('div.words', {}, element('h1', {}, heading), element('p', {}, reason)),
        actions.some(Boolean) && toolbar(...actions),
    );
}

/** @param {string} headline @param {string} advice @returns {View} */
export function errorView(headline, advice) {
    return { title: headline, content: [breadcrumbs(), verdict('unknown', headline, advice)] };
}

/** @param {string} kind "run" @param {string} id @param {Error} error */
export function loadErrorView(kind, id, error) {
    return error instanceof ApiError && error.status === 404
        ? errorView(`No such ${kind}`, `The daemon has no ${kind} ${id}. Old runs are kept only as summaries by day.`)
        : errorView(`The ${kind} cannot be read`, error.message);
}
