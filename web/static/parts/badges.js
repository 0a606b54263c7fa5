// How each state and outcome looks. Each has an icon as well as a colour, for readers who cannot tell colours apart.

import { element, shape } from '../dom.js';

/** Strokes on a grid of 16. @type {Record<string, string>} */
const ICONS = {
    tick: 'M3 8.5l3.2 3.2L13 4.8',
    cross: 'M4 4l8 8M12 4l-8 8',
    warning: 'M8 3v6M8 12.6v.1',
    diamond: 'M8 2.8L13.2 8 8 13.2 2.8 8z',
    barred: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M4.2 11.8l7.6-7.6',
    question: 'M5.2 5.6a2.8 2.8 0 1 1 4.2 2.4C8.5 8.5 8 8.9 8 9.8M8 13v.1',
    clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.2l2 1.3',
    down: 'M8 3v10M4 9l4 4 4-4',
    up: 'M8 13V3M4 7l4-4 4 4',
    pause: 'M5.5 3.5v9M10.5 3.5v9',
    play: 'M5 3l8 5-8 5z',
    again: 'M13 8a5 5 0 1 1-1.7-3.8M12.5 2v3h-3',
    info: 'M8 7.5V13M8 3.5v.1',
    download: 'M8 2.5v7.5M4.8 7L8 10.2 11.2 7M3 13.5h10',
    copy: 'M6 6h7.5v7.5H6zM3 10.5h-.5v-8h8V3',
    locked: 'M3.5 7.5h9V14h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5',
    unlocked: 'M3.5 7.5h9V14h-9zM5.5 7.5V4.5a2.5 2.5 0 0 1 4.9-.7',
    dark: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7',
    light: 'M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8 1v1M8 14v1M1 8h1M14 8h1M3 3l.8.8M12.2 12.2l.8.8M3 13l.8-.8M12.2 3.8L13 3',
    left: 'M10 3.5L5.5 8l4.5 4.5',
    right: 'M6 3.5L10.5 8 6 12.5',
    open: 'M3.5 6L8 10.5 12.5 6',
    minus: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5L14 14M5.3 7h3.4',
    plus: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5L14 14M5.3 7h3.4M7 5.3v3.4',
};

const GOOD = { tone: 'good', sign: 'tick' };
const BAD = { tone: 'bad', sign: 'cross' };
const WAITING = { tone: 'neutral', sign: 'pause' };
const UNKNOWN = { tone: 'neutral', sign: 'question' };

/** @type {Record<string, typeof GOOD>} */
const APPEARANCES = {
    ok: GOOD,
    pass: GOOD,
    passed: GOOD,
    failed: BAD,
    running: { tone: 'neutral', sign: 'play' },
    fixed: GOOD,
    failing: BAD,
    fault: BAD,
    fail: BAD,
    crash: BAD,
    timeout: BAD,
    error: BAD,
    open: BAD,
    missing: { tone: 'bad', sign: 'question' },
    critical: BAD,
    warning: { tone: 'warning', sign: 'warning' },
    stale: { tone: 'warning', sign: 'clock' },
    slow: { tone: 'warning', sign: 'down' },
    untested: { tone: 'warning', sign: 'question' },
    finding: { tone: 'warning', sign: 'warning' },
    faster: { tone: 'good', sign: 'up' },
    // Healthy cards have known defects, so these must look neither like a pass nor like an alarm.
    known: { tone: 'known', sign: 'diamond' },
    skip: { tone: 'neutral', sign: 'barred' },
    closed: { tone: 'neutral', sign: 'tick' },
    busy: WAITING,
    paused: WAITING,
};

/** @param {string} label a state, an outcome or "known" */
export function appearance(label) {
    return APPEARANCES[label] ?? UNKNOWN;
}

/** @param {string} name */
export function icon(name) {
    return shape('svg.icon', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, shape('path', { d: ICONS[name] }));
}

/** @param {string} label */
export function sign(label) {
    return icon(appearance(label).sign);
}

/** @param {string} label @param {string} words */
export function badge(label, words = label) {
    return element(`span.badge.${appearance(label).tone}`, {}, sign(label), words);
}

/** As a badge, without the box. @param {string} label @param {string} words */
export function marked(label, words) {
    return element(`span.marked.${appearance(label).tone}`, {}, sign(label), words);
}
