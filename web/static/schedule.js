// What a device has done last, is doing, and will do next.

import { element } from './dom.js';
import { formatTally } from './format.js';
import { runUrl } from './routes.js';
import { relativeTime } from './widgets.js';

/** @import { Child } from "./dom.js" */
/** @import { Device, Run } from "./types.js" */

/** @param {Run | null} run @param {string} now */
function lastRun(run, now) {
    if (!run) return 'never';
    const tally = formatTally(run.counts);
    // A run that could not be stored has no id, and so no page.
    const summary = run.id ? element('a', { href: runUrl(run.id) }, tally) : tally;
    return element('span', {}, relativeTime(run.finished, now), ': ', summary);
}

/** @param {NonNullable<Device["progress"]>} progress */
function liveProgress({ done, total, check, phase }) {
    const step = [check, phase].filter(Boolean).join(', ');
    return element(
        'span.live',
        {},
        element('progress', { max: total, value: done, 'aria-label': 'Checks done' }),
        element('span', { title: step }, `${done} of ${total}`, step && `: ${step}`),
    );
}

/** @param {Device} device @param {string} now */
function nextRun(device, now) {
    if (device.activity !== 'idle') return [device.activity, device.activity_reason].filter(Boolean).join(': ');
    if (!device.next_run) return 'not scheduled';
    return Date.parse(device.next_run) > Date.parse(now) ? relativeTime(device.next_run, now) : 'due now';
}

/** @param {Device} device @param {string} now @returns {[string, Child][]} */
export function scheduleFacts(device, now) {
    return [
        ['Last run', lastRun(device.last_run, now)],
        device.progress ? ['Running', liveProgress(device.progress)] : ['Next run', nextRun(device, now)],
    ];
}
