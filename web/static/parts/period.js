// The stretch of time that a device's heat map and charts show. It is part of the address.

import { HISTORY_LENGTH, toTimestamp } from '../api.js';
import { element } from '../dom.js';
import { formatTime } from '../format.js';
import { changedUrl } from '../routes.js';
import { icon } from './badges.js';
import { segments } from './widgets.js';

/** @import { Period, Route, Run } from "../types.js" */

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const RANGES = new Map([
    ['1h', HOUR_MS],
    ['6h', 6 * HOUR_MS],
    ['1d', DAY_MS],
    ['7d', 7 * DAY_MS],
    ['30d', 30 * DAY_MS],
    ['1y', 365 * DAY_MS],
]);
/** Follows RETENTION_DAYS in db/retention.h. Older runs are shown by day. */
const RUNS_KEPT_MS = 14 * DAY_MS;
const SHORTEST_MS = 2 * MINUTE_MS;
const LONGEST_MS = 2 * 365 * DAY_MS;
/** A period that ends now moves in this many steps of its length, so that it need not be fetched at every refresh. */
const STEPS = 120;

/** @param {string} range @param {string} now @returns {Period} */
function endingNow(range, now) {
    const span = RANGES.get(range) ?? DAY_MS;
    const step = Math.min(span / STEPS, HOUR_MS);
    const to = (Math.floor(Date.parse(now) / step) + 1) * step;
    return { from: to - span, to, range };
}

/** @param {Route} route @param {string} now @returns {Period | null} null if the address names none */
export function namedPeriod({ query }, now) {
    const [from, to] = [query.from, query.to].map((time) => Date.parse(time ?? ''));
    if (from >= 0 && to > from) return { from, to, range: null };
    return query.range && RANGES.has(query.range) ? endingNow(query.range, now) : null;
}

/**
 * A day; less for a device that is newer than that, and more for one that has not run since.
 * @param {Run[]} history newest first @param {string} now
 */
export function suitablePeriod(history, now) {
    const ages = history.map((run) => Date.parse(now) - Date.parse(run.finished));
    const wanted = history.length < HISTORY_LENGTH / 2 ? Math.min(ages.at(-1) ?? 0, DAY_MS) : DAY_MS;
    const [range] = [...RANGES].find(([, span]) => span >= Math.max(wanted, 2 * (ages[0] ?? 0))) ?? ['1y'];
    return endingNow(range, now);
}

/**
 * The parameters of a period that shows `time` with some history on each side.
 * @param {string} time @param {string} now
 */
export function periodAround(time, now) {
    const at = Date.parse(time);
    const age = Date.parse(now) - at;
    if (age < DAY_MS / 2) return { range: age < HOUR_MS / 2 ? '1h' : '1d' };
    const half = age < RUNS_KEPT_MS - DAY_MS ? DAY_MS / 2 : 7 * DAY_MS;
    return { from: toTimestamp(at - half), to: toTimestamp(at + half) };
}

/** @param {Route} route @param {number} from @param {number} to */
export function periodUrl(route, from, to) {
    const half = Math.min(Math.max(to - from, SHORTEST_MS), LONGEST_MS) / 2;
    const middle = Math.max((from + to) / 2, half);
    return changedUrl(route, { range: null, from: toTimestamp(middle - half), to: toTimestamp(middle + half) });
}

/** @param {Route} route @param {Period} period @param {string} now */
export function periodControls(route, { from, to, range }, now) {
    const half = (to - from) / 2;
    const ahead = Math.max(Date.parse(now) - to, 0);
    const later = Math.min(half, ahead);
    /** @type {[string, string, number, number][]} */
    const moves = [
        ['Earlier', 'left', from - half, to - half],
        ['Zoom out', 'minus', from - 2 * half + later, to + later],
        [
            'Zoom in',
            'plus',
            .../** @type {[number, number]} */ (ahead ? [from + half / 2, to - half / 2] : [from + half, to]),
        ],
        ['Later', 'right', from + later, to + later],
    ];
    const links = moves.map(([title, name, start, end]) =>
        element('a', { href: periodUrl(route, start, end), title, 'aria-label': title }, icon(name)),
    );
    const ranges = [...RANGES.keys()].map(
        (name) =>
            /** @type {[string, string, boolean]} */ ([
                name,
                changedUrl(route, { range: name, from: null, to: null }),
                name === range,
            ]),
    );
    return [
        element(
            'span.muted.period',
            {},
            range ? 'Up to now' : `${formatTime(from, 'minute')} to ${formatTime(to, 'minute')}`,
        ),
        element('div.segments', { role: 'group', 'aria-label': 'Move the period' }, ...links),
        segments('Period', ranges),
    ];
}
