// One incident: what is wrong, since when, why, and what to do.

import { getIncident, getResult } from '../api.js';
import { element } from '../dom.js';
import { formatCount, formatRelative, formatTime, inWords, outcomeWords } from '../format.js';
import { adviceBox, answerLines, causeBox } from '../parts/advice.js';
import { closingWords, incidentButtons } from '../parts/incidents.js';
import { replaySection } from '../parts/replays.js';
import { box, breadcrumbs, code, deviceLink, facts, link, relativeTime, scroller } from '../parts/widgets.js';
import { fullTime, loadErrorView, section, table, verdict } from '../parts/widgets.js';
import { resultUrl } from '../routes.js';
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
    const { device, driver, variant, signature, cause, outcome, open, closed } = incident;
    const where = facts([
        ['Device', deviceLink(status, device)],
        ['Driver', driver],
        ['Variant', variant],
        ['Signature', code(signature)],
    ]);
    return element(
        'div.boxes',
        { 'data-key': 'answers' },
        box('What and where', first?.description && element('p', {}, first.description), where),
        sinceBox(incident, first, status.now),
        causeBox(cause, outcome, open),
        closed
            ? box('Closed', ...answerLines(inWords(closingWords(closed)), closed.note, fullTime(closed.at, status.now)))
            : adviceBox(cause, outcome),
    );
}

/** @param {Incident} incident @param {string} now */
function faultSection({ faults = [], count }, now) {
    const rows = faults.map(({ result, at, seed, message }, key) => ({
        key,
        cells: [
            result ? link(resultUrl(result), `Result ${result}`) : 'not stored',
            message,
            code(seed),
            relativeTime(at, now),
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
    const live = status.devices.flatMap(({ incidents }) => incidents).find((each) => String(each.id) === id);
    const stored = await getIncident(status, id).catch((/** @type {Error} */ error) => live ?? error);
    return stored instanceof Error ? stored : { ...stored, ...live };
}

/** @param {Status} status @param {Route} route @returns {Promise<View>} */
export async function incidentView(status, route) {
    const incident = await readIncident(status, route.id);
    if (incident instanceof Error) return loadErrorView('incident', route.id, incident);
    const { id, device, check, outcome, message, open, faults } = incident;
    const firstId = faults?.find(({ result }) => result)?.result;
    const first = firstId ? await getResult(status, firstId).catch(() => null) : null;
    const evidence = first && element('a.button', { href: resultUrl(first.id) }, 'All the evidence');
    return {
        title: `Incident ${id}`,
        content: [
            breadcrumbs(deviceLink(status, device), `Incident ${id}`),
            verdict(
                open ? outcome : 'closed',
                `Incident ${id}: ${check} ${outcomeWords(outcome)}`,
                message,
                ...incidentButtons(incident),
                evidence,
                first && reportLink(first),
                first && reproducerLink(first),
            ),
            answers(status, incident, first),
            replaySection(status, incident.replays),
            first && wrongValues(first.evidence),
            faultSection(incident, status.now),
        ],
    };
}
