// Numbers, times and counts in words.

/** @import { Counts, Result, Run } from "./types.js" */

const NS_PER_SECOND = 1e9;

// Intl is not used: it takes longer to start than most views take to draw.
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

/** Each unit's multiples, smallest first. @type {Record<string, [number, string][]>} */
const MULTIPLES = {
    ns: [
        [1, 'ns'],
        [1e3, 'µs'],
        [1e6, 'ms'],
        [1e9, 's'],
    ],
    us: [
        [1, 'µs'],
        [1e3, 'ms'],
    ],
    MiB: [
        [1, 'MiB'],
        [1024, 'GiB'],
    ],
    'GFLOP/s': [
        [1, 'GFLOP/s'],
        [1e3, 'TFLOP/s'],
    ],
};

/** @type {Record<string, string>} */
const FIGURE_NAMES = {
    'throughput.memory_bandwidth write_bandwidth': 'Memory write',
    'throughput.memory_bandwidth read_bandwidth': 'Memory read',
    'throughput.fp32 flop_rate': 'FP32 rate',
    'throughput.fp64 flop_rate': 'FP64 rate',
};

export const FAULTS = ['fail', 'crash', 'timeout', 'error'];

/** @param {string} outcome */
export function isFault(outcome) {
    return FAULTS.includes(outcome);
}

/** @param {string} check */
export function familyOf(check) {
    return check.split('.')[0];
}

/** @param {number | bigint} count */
export function formatCount(count) {
    return String(count).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** "write_bandwidth" as "Write bandwidth". @param {string} name */
export function inWords(name) {
    return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** @param {{check: string, metric: string}} figure */
export function figureName({ check, metric }) {
    return FIGURE_NAMES[`${check} ${metric}`] ?? inWords(metric);
}

/** The multiple of `unit` that suits `value`. @param {number} value @param {string} unit */
export function suitableUnit(value, unit) {
    const multiples = Object.hasOwn(MULTIPLES, unit) ? MULTIPLES[unit] : [/** @type {const} */ ([1, unit])];
    const rounded = Number(value.toPrecision(3));
    const [scale, name] = multiples.filter(([each]) => each <= rounded).at(-1) ?? multiples[0];
    return { scale, name };
}

/** To three digits, or to the whole number. @param {number} value @param {string} unit */
export function formatQuantity(value, unit) {
    const { scale, name } = suitableUnit(value, unit);
    const scaled = value / scale;
    return `${formatCount(Math.abs(scaled) >= 100 ? Math.round(scaled) : Number(scaled.toPrecision(3)))} ${name}`.trim();
}

/** "+3%" or "−12%". @param {number} value @param {number} reference */
export function formatChange(value, reference) {
    const percent = Math.round((100 * value) / reference - 100);
    return `${percent < 0 ? '−' : percent > 0 ? '+' : '±'}${Math.abs(percent)}%`;
}

/** @param {number} seconds */
export function formatSpan(seconds) {
    if (seconds < 120) return `${Math.round(seconds)} s`;
    if (seconds < 2 * 3600) return `${Math.round(seconds / 60)} min`;
    if (seconds < 2 * 86400) return `${Math.round(seconds / 3600)} h`;
    return `${Math.round(seconds / 86400)} days`;
}

/** @param {number | null} ns */
export function formatDuration(ns) {
    if (ns === null) return '–';
    return ns >= 120 * NS_PER_SECOND ? formatSpan(ns / NS_PER_SECOND) : formatQuantity(ns, 'ns');
}

/**
 * In the reader's time zone; but a day is UTC's, as the daemon's are.
 * @param {string | number} time @param {"whole" | "minute" | "day"} style
 */
export function formatTime(time, style = 'whole') {
    const date = new Date(time);
    if (style === 'day') return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
    const day = `${date.getDate()} ${MONTHS[date.getMonth()]}`;
    const clock = [date.getHours(), date.getMinutes(), date.getSeconds()].map((part) => String(part).padStart(2, '0'));
    return style === 'whole' ? `${day} ${date.getFullYear()}, ${clock.join(':')}` : `${day}, ${clock[0]}:${clock[1]}`;
}

/** `now` is the daemon's, since the browser's clock may differ. @param {string} time @param {string} now */
export function formatRelative(time, now) {
    const seconds = (Date.parse(time) - Date.parse(now)) / 1000;
    if (seconds > 0) return `in ${formatSpan(seconds)}`;
    return seconds < 0 ? `${formatSpan(-seconds)} ago` : 'just now';
}

/**
 * Counts each result once, though `counts` has a known defect twice. Worst first, without the zeros.
 * @param {Counts} counts @returns {{label: string, count: number, words: string}[]}
 */
export function tallyParts(counts) {
    const faults = counts.fail + counts.crash + counts.timeout + counts.error - counts.known;
    return [
        { label: 'fault', count: faults, words: plural(faults, 'fault') },
        { label: 'pass', count: counts.pass, words: `${formatCount(counts.pass)} passed` },
        { label: 'known', count: counts.known, words: plural(counts.known, 'known defect') },
        { label: 'skip', count: counts.skip, words: `${formatCount(counts.skip)} skipped` },
        { label: 'busy', count: counts.busy, words: `${formatCount(counts.busy)} busy` },
    ].filter((part) => part.count > 0);
}

/** "1 fault, 9 passed, 2 known defects" @param {Counts} counts */
export function formatTally(counts) {
    const words = tallyParts(counts).map((part) => part.words);
    return words.join(', ') || 'no results';
}

/** A run that found only known defects is neither a pass nor a skip. @param {Run} run */
export function runLabel(run) {
    return run.outcome === 'skip' && run.counts.known ? 'known' : run.outcome;
}

/** @param {Result} result */
export function resultLabel(result) {
    return result.known ? 'known' : result.outcome;
}

/** What a check did, to follow its name. @param {string} label an outcome or "known" */
export function outcomeWords(label) {
    /** @type {Record<string, string>} */
    const words = {
        pass: 'passed',
        fail: 'gave wrong answers',
        crash: 'crashed',
        timeout: 'timed out',
        error: 'met a driver error',
        known: 'shows a known defect',
        skip: 'was skipped',
        busy: 'was put off by another job',
    };
    return words[label] ?? label;
}
