// What needs a person's attention: incidents, the findings of generated kernels, and holds.

import { element } from '../dom.js';
import { formatCount, formatRelative, outcomeWords, plural } from '../format.js';
import { incidentUrl, resultUrl } from '../routes.js';
import { acceptButton, clearButton, resumeButton } from './actions.js';
import { badge, sign } from './badges.js';
import { code, deviceLink, link, notice, relativeTime, table, toolbar } from './widgets.js';

/** @import { Finding, Hold, Incident, Status } from "../types.js" */

/** @type {Record<string, string>} */
const CLOSINGS = {
    cleared: 'cleared',
    known: 'now a known defect',
    forgotten: 'device forgotten',
    driver: 'fixed by a new driver',
    passed: 'passed again',
};

/** @param {NonNullable<Incident["closed"]>} closed */
export function closingWords({ how }) {
    return CLOSINGS[how] ?? how;
}

/** A card's fault is never a known defect. @param {Incident} incident */
export function incidentButtons({ id, open, cause }) {
    return open ? [clearButton(id), cause?.kind !== 'card' && acceptButton(id)] : [];
}

/** @param {Incident} incident @param {string} now */
export function openIncident(incident, now) {
    const { id, check, outcome, count, opened, last_fault: last, message, cause } = incident;
    const words = element(
        'div.words',
        {},
        element('strong', {}, link(incidentUrl(id), `Incident ${id}: ${check} ${outcomeWords(outcome)}`)),
        element('p', {}, message),
        element(
            'p.muted',
            {},
            `Opened ${formatRelative(opened, now)}; ${plural(count, 'fault')}, the last ${formatRelative(last, now)}.`,
            cause && ` Likely cause: ${cause.kind} (${cause.reason}).`,
        ),
    );
    return element(
        'div.notice.bad',
        { 'data-key': `incident ${id}` },
        sign(outcome),
        words,
        toolbar(...incidentButtons(incident)),
    );
}

/** @param {Incident[]} incidents @param {Status} status @param {boolean} ofSeveralDevices */
export function incidentTable(incidents, status, ofSeveralDevices) {
    const headings = [
        'Incident',
        'State',
        'Fault.name',
        ofSeveralDevices ? 'Device.name.optional' : 'Driver.name.optional',
        'Likely cause.optional',
        'Faults.number.optional',
        'Opened.number.optional',
    ];
    const rows = incidents.map(({ id, open, closed, check, outcome, device, driver, cause, count, opened }) => ({
        key: id,
        cells: [
            element('a', { href: incidentUrl(id), 'aria-label': `Incident ${id}` }, `#${id}`),
            badge(open ? 'open' : 'closed'),
            element(
                'span',
                {},
                `${check} ${outcomeWords(outcome)}`,
                closed && element('span.muted', {}, `; ${closingWords(closed)}`),
                element(
                    'small.narrow',
                    {},
                    relativeTime(opened, status.now),
                    ofSeveralDevices && element('span', {}, ', on ', deviceLink(status, device)),
                ),
            ),
            ofSeveralDevices ? deviceLink(status, device) : driver,
            cause?.kind ?? '–',
            formatCount(count),
            relativeTime(opened, status.now),
        ],
    }));
    return element('div.panel.scroller', {}, table(headings, rows));
}

/** Open ones first. @param {Finding[]} findings @param {string} now */
export function findingTable(findings, now) {
    const headings = [
        'State',
        'Finding.name',
        'Kernel.number.optional',
        'Driver.name.optional',
        'Times.number.optional',
        'First seen.number.optional',
        'Last seen.number',
    ];
    const sorted = [...findings].sort((a, b) => Number(b.state === 'open') - Number(a.state === 'open'));
    const rows = sorted.map((finding) => {
        const name = finding.id;
        const message = element('small.message', {}, finding.message);
        return {
            key: finding.id,
            cells: [
                badge(finding.state === 'open' ? 'finding' : 'fixed', finding.state),
                element('span', {}, finding.result ? link(resultUrl(finding.result), name) : name, message),
                finding.lines ? plural(finding.lines, 'line') : '–',
                finding.driver,
                formatCount(finding.count),
                relativeTime(finding.first_seen, now),
                relativeTime(finding.last_seen, now),
            ],
        };
    });
    return element('div.panel.scroller', { tabindex: 0 }, table(headings, rows));
}

/** @param {Hold} hold @param {string} now */
export function holdNotice(hold, now) {
    const { name, devices, since, until, reason } = hold;
    const end = until ? `, ends ${formatRelative(until, now)}` : '';
    const words = element(
        'span',
        {},
        'The hold ',
        code(name),
        ` pauses ${devices ?? 'all devices'}; placed ${formatRelative(since, now)}${end}${reason ? `: ${reason}` : ''}`,
    );
    const shown = notice('warning', 'pause', words, resumeButton(hold));
    shown.dataset.key = `hold ${name}`;
    return shown;
}
