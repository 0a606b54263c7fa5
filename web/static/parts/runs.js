// Lists of runs: a strip for a glance, and a table.

import { element } from '../dom.js';
import {
    formatCount,
    formatDuration,
    formatSpan,
    formatTally,
    formatTime,
    isFault,
    runLabel,
    tallyParts,
} from '../format.js';
import { runUrl } from '../routes.js';
import { appearance, badge, sign } from './badges.js';
import { relativeTime, table } from './widgets.js';

/** @import { Child } from "../dom.js" */
/** @import { Counts, Run } from "../types.js" */

const STRIP_LENGTH = 30;

/** A sign and a number for each kind of result; `legend` explains the signs. @param {Counts} counts */
export function tally(counts) {
    const words = formatTally(counts);
    const parts = tallyParts(counts).map(({ label, count }) =>
        element(`span.marked.${appearance(label).tone}`, {}, sign(label), formatCount(count)),
    );
    return element('span.tally', { role: 'img', 'aria-label': words, title: words }, ...parts);
}

/** @param {Run} run */
function stripCell(run) {
    // What generated kernels find does not make a device failing.
    const label = run.profile === 'fuzz' && isFault(run.outcome) ? 'finding' : runLabel(run);
    const title = `Run ${run.id} (${run.profile}), ${formatTime(run.finished)}: ${formatTally(run.counts)}`;
    // The tables lead to the same runs; thirty more tab stops for each device would slow a keyboard user down.
    const attributes = { href: runUrl(run.id), title, tabindex: -1, 'data-key': run.id };
    return element(`a.${appearance(label).tone}`, attributes, label !== 'pass' && sign(label));
}

/** @param {Run[]} runs */
function stripWords(runs) {
    const passed = runs.filter((run) => run.outcome === 'pass').length;
    if (runs.length > 1) return `${passed} of the last ${runs.length} passed`;
    return runs.length ? `one run, which ${passed ? 'passed' : 'did not pass'}` : 'no runs yet';
}

/** @param {Run[]} history newest first @param {string} now */
export function runStrip(history, now) {
    const runs = history.slice(0, STRIP_LENGTH).reverse();
    const blanks = Array.from({ length: STRIP_LENGTH - runs.length }, () => element('span'));
    const age = Math.max(Date.parse(now) - Date.parse(runs[0]?.started), 0) / 1000;
    return element(
        'div.strip',
        { 'data-key': 'strip' },
        element(
            'div.cells',
            { role: 'group', 'aria-label': 'Recent runs, oldest first' },
            ...blanks,
            ...runs.map(stripCell),
        ),
        element(
            'div.ends',
            {},
            element('span', {}, stripWords(runs)),
            runs.length > 0 && element('span', {}, `over ${formatSpan(age)}`),
        ),
    );
}

/** "quick", or "quick, rerun" where the schedule did not ask for it. @param {Run} run */
export function runKind({ profile, cause, replayed }) {
    if (replayed) return `${profile}, replay`;
    return !cause || cause === 'schedule' ? profile : `${profile}, ${cause.replace('_', ' ')}`;
}

/**
 * @param {Run[]} runs @param {string} now
 * @param {string} heading of the column that the view fills @param {(run: Run) => Child} fill
 */
export function runTable(runs, now, heading, fill) {
    const headings = [
        'Run',
        'Outcome',
        heading,
        'Profile.optional',
        'Results.optional',
        'Took.number.optional',
        'Finished.number',
    ];
    const rows = runs.map((run) => ({
        key: run.id,
        cells: [
            element('a', { href: runUrl(run.id), 'aria-label': `Run ${run.id}` }, `#${run.id}`),
            badge(runLabel(run)),
            fill(run),
            runKind(run),
            formatTally(run.counts),
            formatDuration(run.wall_ns),
            relativeTime(run.finished, now),
        ],
    }));
    return element('div.panel.scroller', {}, table(headings, rows));
}
