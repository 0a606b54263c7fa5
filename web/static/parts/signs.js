// What the kernel's log has said about a card.

import { element } from '../dom.js';
import { formatCount } from '../format.js';
import { relativeTime, scroller, section, table } from './widgets.js';

/** @import { Device } from "../types.js" */

/** @type {Record<string, string>} */
const KINDS = { note: 'note', program: "a program's fault", doubt: 'doubtful', fault: 'fault', reset: 'reset' };

/** @param {Device} device @param {string} now */
export function signSection({ signs }, now) {
    const rows = signs.map(({ check, variant, kind, message, process, pid, count, at }, key) => ({
        key,
        cells: [
            element('div.check', {}, `${check} (${variant})`, element('small.message', {}, message)),
            KINDS[kind] ?? kind,
            process && `${process} (${pid})`,
            formatCount(count),
            relativeTime(at, now),
        ],
    }));
    const headings = ['Line.name', 'Kind', 'Process.optional', 'Times.number.optional', 'Last.number'];
    return rows.length > 0 && section("The kernel's log", null, scroller("The kernel's log", table(headings, rows)));
}
