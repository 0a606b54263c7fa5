// Reads the daemon's API. URLs are relative, so that the page works behind a path prefix.

/** @import { Check, Device, FullRun, Run, Status } from "./types.js" */

const ANSWER_MS = 8000;
const HISTORY_LENGTH = 100;
const ANSWERS_KEPT = 200;

/** The daemon, or a proxy before it, answered with an error. */
export class Refusal extends Error {
    /** @param {number} status @param {string} message */
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** @param {string} route @returns {Promise<any>} */
async function get(route) {
    const response = await fetch(`api/v1/${route}`, { cache: 'no-store', signal: AbortSignal.timeout(ANSWER_MS) });
    if (response.ok) return response.json();
    const body = await response.json().catch(() => null);
    throw new Refusal(response.status, body?.error ?? `HTTP ${response.status}`);
}

/** @type {Map<string, {edition: unknown, answer: any}>} */
const answers = new Map();

/**
 * Asks again only once `edition` has changed, so that an idle page costs one request per refresh.
 * @param {string} route @param {unknown} edition
 */
async function getOnce(route, edition) {
    let entry = answers.get(route);
    if (!entry || entry.edition !== edition) entry = { edition, answer: await get(route) };
    answers.delete(route);
    answers.set(route, entry);
    if (answers.size > ANSWERS_KEPT) answers.delete([...answers.keys()][0]);
    return entry.answer;
}

/** A daemon that comes back may have another database or catalogue. */
export function forgetAnswers() {
    answers.clear();
}

/** @returns {Promise<Status>} */
export async function getStatus() {
    const status = await get('status');
    if (!Array.isArray(status?.devices)) throw new Error("the answer is not gpuvet's");
    return status;
}

/**
 * Newest first. Reruns are left out: each tries one case, so its pass says little of the device.
 * @param {Device} device @returns {Promise<Run[]>}
 */
export async function getHistory(device) {
    if (!device.last_run) return [];
    const query = new URLSearchParams({ device: device.id, limit: String(HISTORY_LENGTH) });
    /** @type {{runs: Run[]}} */
    const { runs } = await getOnce(`runs?${query}`, device.last_run.id);
    const whole = runs.filter((run) => run.cause !== 'rerun');
    // A dying card's reruns can fill the page.
    return whole.length || !device.last_run.id ? whole : [device.last_run];
}

/** @param {number | string} id @returns {Promise<FullRun>} */
export function getRun(id) {
    return getOnce(`runs/${id}`, null);
}

/** @param {Status} status @returns {Promise<Check[]>} */
export async function getChecks(status) {
    return (await getOnce('checks', status.version)).checks;
}
