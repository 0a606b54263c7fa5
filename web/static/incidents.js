// What needs a person's attention: open incidents, a device's notices, and holds.

import { element } from './dom.js';
import { formatRelative, plural } from './format.js';
import { code, glyph, warning } from './widgets.js';

/** @import { Device, Hold, Incident } from "./types.js" */

/** @param {Incident} incident */
function headline({ id, outcome, check, variant }) {
    return `Incident ${id}: ${outcome} in ${check}${variant ? ` (${variant})` : ''}`;
}

/** For a card: the oldest, and how many more. @param {Device} device */
export function incidentSummary({ incidents: [first], incident_count: count }) {
    if (!first) return null;
    const cause = first.cause ? `; likely cause: ${first.cause.kind}` : '';
    return `${headline(first)}${cause}${count > 1 ? `; and ${count - 1} more` : ''}`;
}

/** @param {Incident} incident @param {string} now */
export function incidentNotice(incident, now) {
    const { id, count, last_fault: lastFault, message, cause } = incident;
    const text = element(
        'div',
        {},
        element('strong', {}, headline(incident)),
        element('p', {}, message),
        cause && element('p', {}, `Likely cause: ${cause.kind} (${cause.reason})`),
        element(
            'p.muted',
            {},
            `${plural(count, 'fault')}, the last ${formatRelative(lastFault, now)}. Once it is dealt with: `,
            code(`gpuvet clear ${id} --note TEXT`),
        ),
    );
    return element('div.notice.bad', { 'data-key': `incident ${id}` }, glyph('fail'), text);
}

/** @param {Hold} hold @param {string} now */
export function holdNotice({ name, devices, since, until, reason }, now) {
    const end = until ? `, ends ${formatRelative(until, now)}` : '';
    return warning(
        'The hold ',
        code(name),
        ` pauses ${devices ?? 'all devices'}; placed ${formatRelative(since, now)}${end}${reason ? `: ${reason}` : ''}`,
    );
}
