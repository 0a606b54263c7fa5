// A device's checks against time: a row for each family, which opens to its checks.

import { byId, element, update } from '../dom.js';
import { familyOf, formatTime, plural } from '../format.js';
import { changedUrl, runUrl } from '../routes.js';
import { icon, look } from './looks.js';
import { DAY_MS, periodUrl } from './period.js';
import { emptyState } from './widgets.js';

/** @import { Grid, Route } from "../types.js" */

/** The API's letters, worst first. @type {Record<string, [label: string, words: string]>} */
const LETTERS = {
    f: ['fail', 'wrong answer'],
    c: ['crash', 'crash'],
    t: ['timeout', 'timeout'],
    e: ['error', 'driver error'],
    k: ['known', 'known defect'],
    p: ['pass', 'passed'],
    b: ['busy', 'busy'],
    s: ['skip', 'skipped'],
};
const WORST_FIRST = `${Object.keys(LETTERS).join('')}.`;
const FAULT = /[fcte]/;
/** Fewer are padded, or three runs would fill the screen. */
const FEWEST_COLUMNS = 24;
/** Beyond this, lines between the columns would hide them. */
const MOST_RULED_COLUMNS = 130;
const TICKS = 6;
const FAULTY_CHECKS_SHOWN = 5;

/** The column that the pointer or the arrow keys last chose. @type {{row: string, at: string} | undefined} */
let cursor;

/** @param {string[]} rows of cells */
function worstCells(rows) {
    const worst = Array.from(rows[0], () => WORST_FIRST.length - 1);
    for (const cells of new Set(rows))
        for (let column = 0; column < worst.length; column++)
            worst[column] = Math.min(worst[column], WORST_FIRST.indexOf(cells[column]));
    return worst.map((rank) => WORST_FIRST[rank]).join('');
}

/** "3 crash, 93 passed" @param {string} cells */
function summary(cells) {
    const counts = Object.entries(LETTERS).map(([letter, [, words]]) => ({
        words,
        count: cells.split(letter).length - 1,
    }));
    const parts = counts.filter(({ count }) => count).map(({ words, count }) => `${count} ${words}`);
    return parts.join(', ') || 'not run';
}

/** @param {string} letter */
function swatchClass(letter) {
    return Object.hasOwn(LETTERS, letter) ? `i.swatch.${look(LETTERS[letter][0]).tone}` : 'i.swatch';
}

/** @param {Grid} grid @param {number} column */
function columnTime({ resolution, columns }, column) {
    return formatTime(columns[column].at, resolution === 'day' ? 'day' : 'minute');
}

function hideTip() {
    update(byId('tip'), []);
}

/** @param {string} heading @param {string} words @param {number} x @param {number} y */
function showTip(heading, words, x, y) {
    const tip = byId('tip');
    update(tip, [element('strong', {}, heading), element('span', {}, words)]);
    const left = Math.max(
        Math.min(x - tip.offsetWidth / 2, document.documentElement.clientWidth - tip.offsetWidth - 4),
        4,
    );
    tip.style.translate = `${left}px ${y - tip.offsetHeight - 8}px`;
}

/**
 * One link for the whole row. It leads to the column under the pointer or the cursor; at first, to the last fault.
 * @param {Grid} grid @param {Route} route @param {string} name @param {string} cells
 * @param {{family: string} | {check: string}} filter for a run's page
 */
function cellsLink(grid, route, name, cells, filter) {
    const { columns } = grid;
    const padding = Math.max(FEWEST_COLUMNS - columns.length, 0);
    /** @param {number} column */
    const aim = (column) => {
        const { run, at, count } = columns[column];
        const href = run ? runUrl(run, filter) : periodUrl(route, Date.parse(at), Date.parse(at) + count * DAY_MS);
        return { href, style: `--cursor: ${padding + column};` };
    };
    const chosen = () => {
        const remembered =
            cursor?.row === name ? columns.findIndex(({ at, run }) => `${at} ${run}` === cursor?.at) : -1;
        const lastFault = cells.search(/[fcte][^fcte]*$/);
        return [remembered, lastFault].find((column) => column >= 0) ?? columns.length - 1;
    };
    /** @param {HTMLAnchorElement} row @param {number} wanted */
    const choose = (row, wanted) => {
        const column = Math.min(Math.max(wanted, 0), columns.length - 1);
        const { run, at, driver } = columns[column];
        const { left, top, width } = row.getBoundingClientRect();
        cursor = { row: name, at: `${at} ${run}` };
        row.setAttribute('href', aim(column).href);
        row.style.cssText = aim(column).style;
        const words = [columnTime(grid, column), run && `run ${run}`, driver].filter(Boolean).join(' · ');
        const x = left + (width * (padding + column + 0.5)) / (padding + columns.length);
        showTip(`${name}: ${LETTERS[cells[column]]?.[1] ?? 'not run'}`, words, x, top);
    };
    /** @param {PointerEvent & {currentTarget: HTMLAnchorElement}} event */
    const point = ({ currentTarget: row, clientX }) => {
        const { left, width } = row.getBoundingClientRect();
        choose(row, Math.floor(((clientX - left) / width) * (padding + columns.length)) - padding);
    };
    /** @param {KeyboardEvent & {currentTarget: HTMLAnchorElement}} event */
    const onkeydown = (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
        if (event.key === 'Escape') hideTip();
        if (!step || event.altKey || event.metaKey) return;
        event.preventDefault();
        choose(event.currentTarget, chosen() + step);
    };
    const stretches = ('.'.repeat(padding) + cells).match(/(.)\1*/g) ?? [];
    return element(
        'a.cells',
        {
            ...aim(chosen()),
            'aria-label': `${name}: ${summary(cells)}`,
            onpointermove: point,
            onpointerdown: point,
            onfocus: (event) => choose(event.currentTarget, chosen()),
            onpointerleave: hideTip,
            onblur: hideTip,
            onkeydown,
        },
        ...stretches.map((same) => element(swatchClass(same[0]), { style: `flex-grow: ${same.length};` })),
    );
}

/** @param {Grid} grid @param {Route} route @param {string} family @param {Grid["rows"]} checks */
function familyRows(grid, route, family, checks) {
    const opened = route.query.open?.split(',') ?? [];
    const isOpen = opened.includes(family);
    const toggled = isOpen ? opened.filter((other) => other !== family) : [...opened, family];
    const toggle = element(
        'a.label.quiet',
        { href: changedUrl(route, { open: toggled.join(',') }), 'aria-expanded': String(isOpen) },
        icon(isOpen ? 'open' : 'right'),
        family,
        ' ',
        element('small', {}, plural(checks.length, 'check')),
    );
    const shown = isOpen ? checks : checks.filter(({ cells }) => FAULT.test(cells)).slice(0, FAULTY_CHECKS_SHOWN);
    const worst = worstCells(checks.map(({ cells }) => cells));
    return [
        element('div.row.family', { 'data-key': family }, toggle, cellsLink(grid, route, family, worst, { family })),
        ...shown.map(({ check, cells }) => {
            const attributes = { href: changedUrl(route, { check }), title: `Chart the times of ${check}` };
            const name = element('a.label.quiet', attributes, check.slice(family.length + 1));
            return element('div.row', { 'data-key': check }, name, cellsLink(grid, route, check, cells, { check }));
        }),
    ];
}

/** The columns in which another driver begins. @param {Grid} grid */
function driverChanges({ columns }) {
    const named = columns.flatMap(({ driver }, column) => (driver ? [{ driver, column }] : []));
    return named.filter(({ driver }, index) => index > 0 && driver !== named[index - 1].driver);
}

/** @param {Grid} grid */
function axis(grid) {
    const count = grid.columns.length;
    const total = Math.max(count, FEWEST_COLUMNS);
    const step = Math.ceil(total / TICKS);
    /** @param {number} column */
    const at = (column) => `left: ${(100 * (total - count + column)) / total}%;`;
    const ticks = [];
    for (let column = Math.max(count - step, 0); column >= 0; column -= step)
        ticks.push(element('span', { style: at(column) }, columnTime(grid, column)));
    const changes = driverChanges(grid).map(({ driver, column }) =>
        element('b', { style: at(column), title: `From ${columnTime(grid, column)}: ${driver}` }),
    );
    return element(
        'div.row',
        { 'data-key': 'axis', 'aria-hidden': 'true' },
        element('div.axis', {}, ...ticks, ...changes),
    );
}

/** @param {Grid} grid */
function key(grid) {
    const most = Math.max(...grid.columns.map(({ count }) => count));
    const kinds = { p: 'passed', f: 'fault', k: 'known defect', s: 'skipped or busy', '.': 'not run' };
    return element(
        'figcaption.legend',
        {},
        ...Object.entries(kinds).map(([letter, words]) => element('span', {}, element(swatchClass(letter)), words)),
        driverChanges(grid).length > 0 && element('span', {}, element('b'), 'new driver'),
        element('span.last', {}, `A column is ${plural(most, grid.resolution)}; the worst outcome shows`),
    );
}

/** @param {Grid} grid @param {Route} route @param {string[]} usualOrder of the families */
export function heatMap(grid, route, usualOrder) {
    if (!grid.columns.length || !grid.rows.length)
        return emptyState('No runs in this period', 'Choose a longer one above.');
    const present = new Set(grid.rows.map(({ check }) => familyOf(check)));
    const families = [...new Set([...usualOrder, ...present])].filter((family) => present.has(family));
    const rows = families.flatMap((family) =>
        familyRows(
            grid,
            route,
            family,
            grid.rows.filter(({ check }) => familyOf(check) === family),
        ),
    );
    const total = Math.max(grid.columns.length, FEWEST_COLUMNS);
    const attributes = { style: `--columns: ${total};`, 'data-key': 'heat map' };
    return element(
        `figure.panel.heat${total <= MOST_RULED_COLUMNS ? '.ruled' : ''}`,
        attributes,
        ...rows,
        axis(grid),
        key(grid),
    );
}

addEventListener('hashchange', hideTip);
