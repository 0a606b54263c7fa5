// Lists of runs: a strip for a glance, and a table.

import { element } from './dom.js';
import { formatDuration, formatTally, formatTime, runLabel } from './format.js';
import { runUrl } from './routes.js';
import { badge, glyph, look, relativeTime, table } from './widgets.js';

/** @import { Child } from "./dom.js" */
/** @import { Run } from "./types.js" */

const STRIP_LENGTH = 20;

/** @param {Run} run */
function stripCell(run) {
    const label = runLabel(run);
    const title = `Run ${run.id}, ${formatTime(run.finished)}: ${label} (${formatTally(run.counts)})`;
    // The tables lead to the same runs; twenty more tab stops per device would bury them.
    const attributes = { href: runUrl(run.id), title, 'aria-label': title, tabindex: -1, 'data-key': run.id };
    return element(`a.${look(label).tone}`, attributes, glyph(label));
}

/** @param {Run[]} runs newest first */
export function runStrip(runs) {
    const cells = runs.slice(0, STRIP_LENGTH).reverse().map(stripCell);
    const blanks = Array.from({ length: STRIP_LENGTH - cells.length }, () => element('span.blank'));
    return element(
        'div.strip',
        { 'data-key': 'strip' },
        element('div.cells', { role: 'group', 'aria-label': 'Recent runs, oldest first' }, ...blanks, ...cells),
        element(
            'div.ends',
            { 'aria-hidden': 'true' },
            element('span', {}, 'older runs'),
            element('span', {}, 'latest'),
        ),
    );
}

/**
 * @param {Run[]} runs @param {string} now
 * @param {string} heading of the column that the view fills @param {(run: Run) => Child} fill
 */
export function runTable(runs, now, heading, fill) {
    const headings = ['Run', 'Outcome', heading, 'Results.optional', 'Took.number.optional', 'Finished.number'];
    const rows = runs.map((run) => ({
        key: run.id,
        cells: [
            element('a', { href: runUrl(run.id), 'aria-label': `Run ${run.id}` }, `#${run.id}`),
            badge(runLabel(run)),
            fill(run),
            formatTally(run.counts),
            formatDuration(run.wall_ns),
            relativeTime(run.finished, now),
        ],
    }));
    return element('div.panel', {}, table(headings, rows));
}
