// What needs a person's attention: incidents, the findings of generated kernels, and holds.

import { element } from '../dom.js';
import { familyOf, formatCount, formatRelative, outcomeWords, plural } from '../format.js';
import { incidentUrl, resultUrl } from '../routes.js';
import { acceptButton, acknowledgeButton, clearButton, resumeButton } from './actions.js';
import { actionName, causeWords } from './advice.js';
import { appearance, badge, sign } from './badges.js';
import { code, deviceLink, link, notice, relativeTime, table, toolbar } from './widgets.js';

/** @import { Finding, Hold, Incident, Status, Symptom } from "../types.js" */

/** @type {Record<string, string>} */
const CLOSINGS = {
    cleared: 'cleared',
    qualified: 'closed by a qualification',
    known: 'now a known defect',
    forgotten: 'device forgotten',
    driver: 'fixed by a new driver',
    passed: 'passed again',
    reset: 'mended by a reset',
};

/** @param {NonNullable<Incident["closed"]>} closed */
export function closingWords({ how, into }) {
    return into ? `merged into incident ${into}` : (CLOSINGS[how] ?? how);
}

/** @param {Incident} incident @returns {Symptom[]} */
export function symptomsOf(incident) {
    return incident.symptoms ?? [{ ...incident, devices: [incident.device], result: null }];
}

/** A driver's bug is listed under each of its devices, but is one incident. @param {Status} status */
export function openIncidents({ devices }) {
    return [...new Map(devices.flatMap(({ incidents }) => incidents).map((each) => [each.id, each])).values()];
}

/** "barrier.local_exchange gave wrong answers, and 2 more symptoms" @param {Incident} incident */
export function incidentWords(incident) {
    const more = symptomsOf(incident).length - 1;
    const first = `${incident.check} ${symptomWords(incident)}`;
    return more > 0 ? `${first}, and ${plural(more, 'more symptom')}` : first;
}

/** The hardware family's symptoms are the card's own reports, not checks. @param {string} check */
export function isReport(check) {
    return familyOf(check) === 'hardware';
}

/** @param {Incident | Symptom} symptom */
export function symptomWords({ check, outcome }) {
    return isReport(check) ? 'was reported by the card' : outcomeWords(outcome);
}

/** The label that gives an incident its colour. @param {Incident} incident */
export function incidentLabel({ open, severity }) {
    return open ? (severity ?? 'open') : 'closed';
}

/** @param {Incident} incident */
export function incidentButtons({ id, open, acceptable }) {
    return open ? [clearButton(id), acceptable && acceptButton(id)] : [];
}

/** @param {Incident} incident */
export function acceptObstacle({ open, accept_obstacle: obstacle }) {
    return open && obstacle && element('p.muted', {}, `It cannot be accepted: ${obstacle}`);
}

/** @param {Status} status @param {Incident} incident */
export function incidentDevices(status, { device, devices = [device] }) {
    const links = devices.map((id, index) => element('span', {}, index > 0 && ', ', deviceLink(status, id)));
    return element('span', {}, ...links);
}

/** @param {Incident} incident @param {string} now */
export function openIncident(incident, now) {
    const { id, count, opened, last_fault: last, message, cause, devices = [] } = incident;
    const words = element(
        'div.words',
        {},
        element('strong', {}, link(incidentUrl(id), `Incident ${id}: ${incidentWords(incident)}`)),
        element('p', {}, message),
        element(
            'p.muted',
            {},
            `Opened ${formatRelative(opened, now)}; ${plural(count, 'fault')}`,
            devices.length > 1 && ` on ${devices.length} devices`,
            `, the last ${formatRelative(last, now)}.`,
            cause && ` ${causeWords(cause)} (${cause.reason}).`,
        ),
        acceptObstacle(incident),
    );
    return element(
        `div.notice.${appearance(incidentLabel(incident)).tone}`,
        { 'data-key': `incident ${id}` },
        sign(incidentLabel(incident)),
        words,
        toolbar(...incidentButtons(incident)),
    );
}

/** @param {Incident[]} incidents @param {Status} status @param {boolean} ofSeveralDevices */
export function incidentTable(incidents, status, ofSeveralDevices) {
    const headings = [
        'Incident',
        'State',
        'Action.optional',
        'Fault.name',
        ofSeveralDevices ? 'Device.name.optional' : 'Driver.name.optional',
        'Likely cause.optional',
        'Faults.number.optional',
        'Opened.number.optional',
    ];
    const rows = incidents.map((incident) => {
        const { id, open, closed, device, devices = [], driver, cause, count, opened } = incident;
        const where = () => (devices.length > 1 ? plural(devices.length, 'device') : deviceLink(status, device));
        return {
            key: id,
            cells: [
                element('a', { href: incidentUrl(id), 'aria-label': `Incident ${id}` }, `#${id}`),
                badge(incidentLabel(incident), open ? 'open' : 'closed'),
                actionName(incident) ?? '–',
                element(
                    'span',
                    {},
                    incidentWords(incident),
                    closed && element('span.muted', {}, `; ${closingWords(closed)}`),
                    element(
                        'small.narrow',
                        {},
                        relativeTime(opened, status.now),
                        ofSeveralDevices && element('span', {}, ', on ', where()),
                    ),
                ),
                ofSeveralDevices ? where() : driver,
                cause?.kind ?? '–',
                formatCount(count),
                relativeTime(opened, status.now),
            ],
        };
    });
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

/** @param {Status} status */
export function lostRecordsNotice({ lost_records: lost, now }) {
    if (!lost) return null;
    const words = `Records were lost ${formatRelative(lost.at, now)}: ${lost.reason}`;
    const shown = notice('warning', 'warning', words, acknowledgeButton());
    shown.dataset.key = 'lost records';
    return shown;
}
