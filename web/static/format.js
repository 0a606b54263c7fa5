// Numbers, times and counts in words.

/** @import { Outcome, Run } from "./types.js" */

const NS_PER_SECOND = 1e9;
const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** @param {string} outcome */
export function isFault(outcome) {
    return ['fail', 'crash', 'timeout', 'error'].includes(outcome);
}

/** @param {number} count */
export function formatCount(count) {
    return count.toLocaleString('en-US');
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} seconds */
function formatSpan(seconds) {
    if (seconds < 120) return `${Math.round(seconds)} s`;
    if (seconds < 2 * 3600) return `${Math.round(seconds / 60)} min`;
    if (seconds < 2 * 86400) return `${Math.round(seconds / 3600)} h`;
    return `${Math.round(seconds / 86400)} days`;
}

/** A measurement, to three digits. @param {number | null} ns */
export function formatDuration(ns) {
    if (ns === null) return '–';
    if (ns >= 120 * NS_PER_SECOND) return formatSpan(ns / NS_PER_SECOND);
    if (ns < 1000) return `${Math.round(ns)} ns`;
    const rounded = Number(ns.toPrecision(3));
    const [scale, unit] = rounded < 1e6 ? [1e3, 'µs'] : rounded < 1e9 ? [1e6, 'ms'] : [1e9, 's'];
    return `${(rounded / scale).toPrecision(3)} ${unit}`;
}

/** In the reader's time zone. @param {string | number} time */
export function formatTime(time) {
    return dateAndTime.format(new Date(time));
}

/** `now` is the daemon's, since the browser's clock may differ. @param {string} time @param {string} now */
export function formatRelative(time, now) {
    const seconds = (Date.parse(time) - Date.parse(now)) / 1000;
    if (seconds > 0) return `in ${formatSpan(seconds)}`;
    return seconds < 0 ? `${formatSpan(-seconds)} ago` : 'just now';
}

/** "9 passed, 1 fault, 2 known defects": each result once. @param {Record<Outcome | "known", number>} counts */
export function formatTally(counts) {
    const faults = counts.fail + counts.crash + counts.timeout + counts.error - counts.known;
    return [
        `${formatCount(counts.pass)} passed`,
        faults && plural(faults, 'fault'),
        counts.known && plural(counts.known, 'known defect'),
        counts.skip && `${formatCount(counts.skip)} skipped`,
        counts.busy && `${formatCount(counts.busy)} busy`,
    ]
        .filter(Boolean)
        .join(', ');
}

/** A run that found only known defects is neither a pass nor a skip. @param {Run} run */
export function runLabel(run) {
    return run.outcome === 'skip' && run.counts.known ? 'known' : run.outcome;
}
