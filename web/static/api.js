// Talks to the daemon's API. URLs are relative, so that the page works behind a path prefix.

import { withQuery } from './routes.js';

/** @import { Query } from "./routes.js" */
/** @import { Check, Comparison, Device, FullResult, FullRun, Grid, Incident } from "./types.js" */
/** @import { Period, Qualification, Run, Series, SeriesAnswer, Status } from "./types.js" */

const ANSWER_MS = 8000;
/** A pause answers only once the workers are gone. */
const CHANGE_MS = 30000;
const MAX_CACHED = 200;
const RECORDS_MAX_AGE_MS = 15000;
export const HISTORY_LENGTH = 60;

/** The daemon, or a proxy before it, answered with an error. */
export class ApiError extends Error {
    /** @param {number} status @param {string} message */
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** @param {string} route @param {Query} [query] */
export function apiUrl(route, query) {
    return withQuery(`api/v1/${route}`, query);
}

/** @param {string} url @param {number} timeoutMs @param {RequestInit} [options] @returns {Promise<any>} */
async function request(url, timeoutMs, options) {
    const response = await fetch(url, { cache: 'no-store', signal: AbortSignal.timeout(timeoutMs), ...options });
    if (response.ok) return response.json();
    const body = await response.json().catch(() => null);
    throw new ApiError(response.status, body?.error ?? `HTTP ${response.status}`);
}

/**
 * @param {string} route @param {object} body @param {string} token empty where a proxy adds it
 * @returns {Promise<{message: string}>}
 */
export function post(route, body, token) {
    const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
    return request(apiUrl(route), CHANGE_MS, { method: 'POST', headers, body: JSON.stringify(body) });
}

/** @type {Map<string, {revision: unknown, answer: Promise<any>}>} */
const answers = new Map();

/**
 * Asks again only once `revision` has changed, so that an idle page costs one request per refresh.
 * @param {string} url @param {unknown} revision
 */
function getCached(url, revision) {
    let entry = answers.get(url);
    if (!entry || entry.revision !== revision) {
        entry = { revision, answer: request(url, ANSWER_MS) };
        entry.answer.catch(() => answers.delete(url));
    }
    answers.delete(url);
    answers.set(url, entry);
    if (answers.size > MAX_CACHED) answers.delete([...answers.keys()][0]);
    return entry.answer;
}

/** Call it after a change, and on losing the daemon, which may come back with another database or catalogue. */
export function clearCache() {
    answers.clear();
}

/**
 * A value that changes whenever the stored records may have changed. It includes the time, because a record
 * may be stored just after the status shows it.
 * @param {Status} status
 */
function recordsRevision({ devices, qualification, now }) {
    const signs = devices.map((device) => [device.last_run?.id, device.activity, device.incidents]);
    return JSON.stringify([signs, qualification?.id, qualification?.state, Math.floor(Date.parse(now) / RECORDS_MAX_AGE_MS)]);
}

/** @returns {Promise<Status>} */
export async function getStatus() {
    const status = await request(apiUrl('status'), ANSWER_MS);
    if (!Array.isArray(status?.devices)) throw new Error("the answer is not gpuvet's");
    return status;
}

/**
 * Newest first. Reruns are left out: each tries one case, so its pass says little of the device.
 * @param {Device} device @returns {Promise<Run[]>}
 */
export async function getHistory(device) {
    if (!device.last_run) return [];
    /** @type {{runs: Run[]}} */
    const { runs } = await getCached(apiUrl('runs', { device: device.id, limit: HISTORY_LENGTH }), device.last_run.id);
    const whole = runs.filter((run) => run.cause !== 'rerun');
    // A failing card's reruns can fill the whole answer.
    return whole.length || !device.last_run.id ? whole : [device.last_run];
}

/** @param {Status} status @param {Query} query @returns {Promise<Run[]>} */
export async function getRuns(status, query) {
    return (await getCached(apiUrl('runs', query), recordsRevision(status))).runs;
}

/** @param {number | string} id @returns {Promise<FullRun>} */
export function getRun(id) {
    return getCached(apiUrl(`runs/${id}`), null);
}

/** @param {Status} status @param {number | string} id @returns {Promise<FullResult>} */
export function getResult(status, id) {
    return getCached(apiUrl(`results/${id}`), recordsRevision(status));
}

/** @param {Status} status @param {Query} query @returns {Promise<Incident[]>} */
export async function getIncidents(status, query) {
    return (await getCached(apiUrl('incidents', query), recordsRevision(status))).incidents;
}

/** @param {Status} status @param {number | string} id @returns {Promise<Incident>} */
export function getIncident(status, id) {
    return getCached(apiUrl(`incidents/${id}`), recordsRevision(status));
}

/** @param {Status} status @param {Query} query @returns {Promise<Comparison[]>} */
export async function getComparisons(status, query) {
    return (await getCached(apiUrl('comparisons', query), recordsRevision(status))).comparisons;
}

/** @param {Status} status @param {Query} query @returns {Promise<Qualification[]>} */
export async function getQualifications(status, query) {
    return (await getCached(apiUrl('qualifications', query), recordsRevision(status))).qualifications;
}

/** @param {Status} status @param {string} id @returns {Promise<Qualification>} */
export function getQualification(status, id) {
    return getCached(apiUrl(`qualifications/${id}`), recordsRevision(status));
}

/** @param {Status} status @returns {Promise<Check[]>} */
export async function getChecks(status) {
    return (await getCached(apiUrl('checks'), status.version)).checks;
}

/** @param {number} ms */
export function toTimestamp(ms) {
    return new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');
}

/**
 * A period leaves out its end, but the API includes it: one that ends at midnight must not reach into the next day.
 * @param {Device} device @param {Period} period
 */
export function periodQuery(device, { from, to }) {
    return { device: device.id, from: toTimestamp(from), to: toTimestamp(Math.max(to - 1000, from)) };
}

/** @param {Device} device @param {Period} period @returns {Promise<Grid>} */
export function getGrid(device, period) {
    return getCached(apiUrl('grid', periodQuery(device, period)), device.last_run?.id);
}

/** @param {Device} device @param {Period} period @param {string} [check] @returns {Promise<SeriesAnswer>} */
export function getSeries(device, period, check) {
    return getCached(apiUrl('series', { ...periodQuery(device, period), check }), device.last_run?.id);
}

/** @param {Device} device @param {Period} period @returns {Promise<Series[]>} */
export async function getReadings(device, period) {
    return (await getCached(apiUrl('readings', periodQuery(device, period)), device.last_read)).series;
}
