// A device's checks against time: a row for each family, which opens to its checks.

import { element } from '../dom.js';
import { familyOf, plural } from '../format.js';
import { changedUrl } from '../routes.js';
import { cellsLink, columnTime, FAULT, FEWEST_COLUMNS, swatch } from './heat_row.js';
import { icon } from './badges.js';
import { emptyState } from './widgets.js';

/** @import { Grid, Route } from "../types.js" */

/** Beyond this, lines between the columns would hide them. */
const MOST_RULED_COLUMNS = 130;
const TICKS = 6;
const FAULTY_CHECKS_SHOWN = 5;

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
    const faulty = checks.length > 1 ? checks.filter(({ cells }) => FAULT.test(cells)) : [];
    const shown = isOpen ? checks : faulty.slice(0, FAULTY_CHECKS_SHOWN);
    const all = checks.map(({ cells }) => cells);
    return [
        element('div.row.family', { 'data-key': family }, toggle, cellsLink(grid, route, family, all, { family })),
        ...shown.map(({ check, cells }) => {
            const attributes = { href: changedUrl(route, { check }), title: `Chart the times of ${check}` };
            const name = element('a.label.quiet', attributes, check.slice(family.length + 1));
            return element('div.row', { 'data-key': check }, name, cellsLink(grid, route, check, [cells], { check }));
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
    for (let column = count - step; column >= 0; column -= step)
        ticks.push(element('span', { style: at(column) }, columnTime(grid, column)));
    // The first few runs leave no room for a time after their tick.
    if (!ticks.length) ticks.push(element('span.before', { style: at(0) }, columnTime(grid, 0)));
    // A narrow screen has this in place of the ticks.
    const extent = element('small', {}, `${columnTime(grid, 0)} to ${columnTime(grid, count - 1)}`);
    const changes = driverChanges(grid).map(({ driver, column }) =>
        element('b', { style: at(column), title: `From ${columnTime(grid, column)}: ${driver}` }),
    );
    return element(
        'div.row',
        { 'data-key': 'axis', 'aria-hidden': 'true' },
        element('div.axis', {}, ...ticks, extent, ...changes),
    );
}

/** @param {Grid} grid */
function key(grid) {
    const most = Math.max(...grid.columns.map(({ count }) => count));
    const kinds = { p: 'passed', f: 'fault', k: 'known defect', s: 'skipped or busy', '': 'not run' };
    return element(
        'figcaption.legend',
        {},
        ...Object.entries(kinds).map(([letter, words]) => element('span', {}, swatch(letter), words)),
        driverChanges(grid).length > 0 && element('span', {}, element('b'), 'new driver'),
        element('span.last', {}, `A column is ${plural(most, grid.resolution)}`),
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
