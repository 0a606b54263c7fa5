// One incident: what is wrong, since when, why, and what to do.

import { getIncident, getResult } from '../api.js';
import { element } from '../dom.js';
import { formatCount, formatRelative, formatTime, inWords } from '../format.js';
import { answerLines, causeBox, nextStep } from '../parts/advice.js';
import { cardReportLink } from '../parts/card_report.js';
import { acceptObstacle, closingWords, incidentButtons, incidentDevices } from '../parts/incidents.js';
import { incidentLabel, incidentWords, isReport, openIncidents, symptomsOf, symptomWords } from '../parts/incidents.js';
import { replaySection } from '../parts/replays.js';
import { box, breadcrumbs, code, deviceLink, facts, link, relativeTime, scroller } from '../parts/widgets.js';
import { fullTime, loadErrorView, section, table, verdict } from '../parts/widgets.js';
import { incidentUrl, resultUrl } from '../routes.js';
import { reportLink, reproducerLink, resultTimeLink, wrongValues } from './result.js';

/** @import { FullResult, Incident, Route, Status, View } from "../types.js" */

/** @param {Incident} incident @param {FullResult | null} first @param {string} now */
function sinceBox({ opened, last_fault: last, count }, first, now) {
    const good = first?.history?.last_good;
    return box(
        'Since when',
        ...answerLines(inWords(formatRelative(opened, now)), formatTime(opened)),
        facts([
            ['Last good', good && resultTimeLink(good, now)],
            ['Last fault', relativeTime(last, now)],
            ['Faults', formatCount(count)],
        ]),
    );
}

/** @param {Status} status @param {Incident} incident @param {FullResult | null} first */
function answers(status, incident, first) {
    const { driver, variant, signature, cause, open, closed } = incident;
    const where = facts([
        ['On', incidentDevices(status, incident)],
        ['Driver', driver],
        ['Variant', variant],
        ['Signature', code(signature)],
    ]);
    return element(
        'div.boxes',
        { 'data-key': 'answers' },
        box('What and where', first?.description && element('p', {}, first.description), where),
        sinceBox(incident, first, status.now),
        causeBox(cause, open),
        closed && closedBox(closed, status.now),
    );
}

/** @param {NonNullable<Incident["closed"]>} closed @param {string} now */
function closedBox(closed, now) {
    const note = closed.note && element('span.as-typed', {}, closed.note);
    const sequel = closed.into ? link(incidentUrl(closed.into), `Go to incident ${closed.into}`) : null;
    return box('Closed', ...answerLines(inWords(closingWords(closed)), note, fullTime(closed.at, now), sequel));
}

/** @param {Status} status @param {Incident} incident */
function symptomSection(status, incident) {
    const rows = symptomsOf(incident).map((symptom, key) => {
        const { check, variant, message, devices, count, result } = symptom;
        const name = `${check}${variant ? ` (${variant})` : ''} ${symptomWords(symptom)}`;
        const words = element('small.message', {}, message);
        return {
            key,
            cells: [
                element('div.check', {}, result ? link(resultUrl(result), name) : name, words),
                devices.length > 1 ? `${devices.length} devices` : deviceLink(status, devices[0]),
                formatCount(count),
            ],
        };
    });
    const list = scroller('Symptoms', table(['Symptom.name', 'On.name.optional', 'Faults.number'], rows));
    return rows.length > 1 && section('Symptoms', 'One cause explains them all', list);
}

/** @param {Status} status @param {Incident} incident */
function faultSection(status, { faults = [], devices = [], count }) {
    const rows = faults.map(({ result, device, check = '', at, seed, message }, key) => ({
        key,
        cells: [
            result ? link(resultUrl(result), `Result ${result}`) : isReport(check) ? check : 'not stored',
            element('div.check', {}, message, device && devices.length > 1 && deviceLink(status, device)),
            !isReport(check) && code(seed),
            relativeTime(at, status.now),
        ],
    }));
    const share = count > rows.length ? `The first and the last of ${formatCount(count)}` : null;
    const list = table(['Result.unbroken', 'Message.name', 'Seed.optional', 'When.number'], rows.reverse());
    return rows.length > 0 && section('Faults', share, scroller('Faults', list));
}

/**
 * The status is newer than the database, and is there even if the database fails.
 * @param {Status} status @param {string} id
 */
async function readIncident(status, id) {
    const live = openIncidents(status).find((each) => String(each.id) === id);
    const stored = await getIncident(status, id).catch((/** @type {Error} */ error) => live ?? error);
    return stored instanceof Error ? stored : { ...stored, ...live };
}

/** @param {Status} status @param {Route} route @returns {Promise<View>} */
export async function incidentView(status, route) {
    const incident = await readIncident(status, route.id);
    if (incident instanceof Error) return loadErrorView('incident', route.id, incident);
    const { id, device, devices = [], message, cause, faults } = incident;
    const isOfDriver = cause?.kind === 'driver' || cause?.kind === 'compiler';
    const firstId = faults?.find(({ result }) => result)?.result;
    const first = firstId ? await getResult(status, firstId).catch(() => null) : null;
    const evidence = first && element('a.button', { href: resultUrl(first.id) }, 'All the evidence');
    return {
        title: `Incident ${id}`,
        content: [
            breadcrumbs(devices.length < 2 && deviceLink(status, device), `Incident ${id}`),
            verdict(
                incidentLabel(incident),
                `Incident ${id}: ${incidentWords(incident)}`,
                message,
                ...incidentButtons(incident),
                evidence,
                !isOfDriver && cardReportLink(device),
                first && reportLink(first),
                first && reproducerLink(first),
            ),
            nextStep(incident),
            acceptObstacle(incident),
            answers(status, incident, first),
            symptomSection(status, incident),
            replaySection(status, incident.replays),
            first && wrongValues(first.evidence),
            faultSection(status, incident),
        ],
    };
}
