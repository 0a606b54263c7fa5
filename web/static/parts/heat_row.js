// One row of a heat map: its cells, and the cursor that the pointer and the arrow keys move along them.

import { byId, element, update } from '../dom.js';
import { formatTime } from '../format.js';
import { runUrl } from '../routes.js';
import { appearance } from './badges.js';
import { DAY_MS, periodUrl } from './period.js';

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
export const FAULT = /[fcte]/;
/** A row with fewer columns is padded, or three runs would fill the screen. */
export const FEWEST_COLUMNS = 24;

/** The column that the pointer or the arrow keys last chose. @type {{row: string, at: string} | undefined} */
let cursor;

/**
 * For each column, its worst fault; or else every kind of outcome in it, so that one known defect hides no passes.
 * @param {string[]} checks the letters of each
 */
function mergeCells(checks) {
    const distinct = [...new Set(checks)];
    return Array.from(distinct[0], (_, column) => {
        const present = Object.keys(LETTERS).filter((letter) => distinct.some((cells) => cells[column] === letter));
        return FAULT.test(present[0] ?? '') ? present[0] : present.join('');
    });
}

/** @param {string} cell */
function cellWords(cell) {
    return Array.from(cell, (letter) => LETTERS[letter][1]).join(', ') || 'not run';
}

/** "3 crash, 93 passed" @param {string[]} cells */
function summary(cells) {
    const parts = Object.entries(LETTERS).flatMap(([letter, [, words]]) => {
        const count = cells.filter((cell) => cell.includes(letter)).length;
        return count ? `${count} ${words}` : [];
    });
    return parts.join(', ') || 'not run';
}

/** @param {string} cell a letter, several, or none @returns {HTMLElement} */
export function swatch(cell) {
    if (cell.length > 1) return element('i.swatch.stack', {}, ...Array.from(cell, swatch));
    return element(cell ? `i.swatch.${appearance(LETTERS[cell][0]).tone}` : 'i.swatch');
}

/** An element for each stretch of like cells. @param {string[]} cells */
function stretches(cells) {
    const starts = cells.flatMap((cell, column) => (cell === cells[column - 1] ? [] : column));
    return starts.map((start, index) => {
        const stretch = swatch(cells[start]);
        stretch.style.flexGrow = String((starts[index + 1] ?? cells.length) - start);
        return stretch;
    });
}

/** @param {Grid} grid @param {number} column */
export function columnTime({ resolution, columns }, column) {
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
 * @param {Grid} grid @param {Route} route @param {string} name @param {string[]} checks the letters of each
 * @param {{family: string} | {check: string}} filter for a run's page
 */
export function cellsLink(grid, route, name, checks, filter) {
    const cells = mergeCells(checks);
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
        const lastFault = cells.map((cell) => FAULT.test(cell)).lastIndexOf(true);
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
        showTip(`${name}: ${cellWords(cells[column])}`, words, x, top);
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
        ...stretches([...Array(padding).fill(''), ...cells]),
    );
}

addEventListener('hashchange', hideTip);
