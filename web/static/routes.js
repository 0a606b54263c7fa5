// Each view's address. It lives in the fragment, so the server needs no route for it.

/** @import { Route } from "./types.js" */
/** @typedef {Record<string, string | number | null | undefined>} Query */

const NUMBER = '([1-9]\\d{0,14})';

/** @type {[Route["view"], string][]} */
const PATHS = [
    ['overview', '/?'],
    ['device', '/devices/([^/]+)'],
    ['runs', '/runs'],
    ['run', `/runs/${NUMBER}`],
    ['result', `/results/${NUMBER}`],
    ['incidents', '/incidents'],
    ['incident', `/incidents/${NUMBER}`],
    ['accepted', '/accepted'],
    ['qualifications', '/qualifications'],
    ['qualification', `/qualifications/${NUMBER}`],
    ['siblings', '/siblings'],
    ['comparisons', '/comparisons'],
];

/** Leaves out the parameters that have no value. @param {string} path @param {Query} query */
export function withQuery(path, query = {}) {
    const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
    return pairs.length ? `${path}?${new URLSearchParams(pairs).toString().replaceAll('%3A', ':')}` : path;
}

export const OVERVIEW_URL = '#/';
export const QUALIFICATIONS_URL = '#/qualifications';

/** @param {number} id */
export function qualificationUrl(id) {
    return `${QUALIFICATIONS_URL}/${id}`;
}

/** @param {string} id @param {Query} [query] */
export function deviceUrl(id, query) {
    return withQuery(`#/devices/${encodeURIComponent(id)}`, query);
}

/** @param {number} id @param {Query} [query] */
export function runUrl(id, query) {
    return withQuery(`#/runs/${id}`, query);
}

/** @param {number} id */
export function resultUrl(id) {
    return `#/results/${id}`;
}

/** @param {number} id */
export function incidentUrl(id) {
    return `#/incidents/${id}`;
}

/** The same view with other parameters. @param {Route} route @param {Query} changes */
export function changedUrl(route, changes) {
    return withQuery(`#${route.path}`, { ...route.query, ...changes });
}

/** @param {string} hash @returns {Route} */
export function parseRoute(hash) {
    const [path, ...rest] = hash.slice(1).split('?');
    const query = Object.fromEntries(new URLSearchParams(rest.join('?')));
    for (const [view, pattern] of PATHS) {
        const match = new RegExp(`^${pattern}$`).exec(path);
        try {
            if (match) return { view, path, query, id: decodeURIComponent(match[1] ?? '') };
        } catch {
            break; // a broken escape
        }
    }
    return { view: 'unknown', path, query, id: '' };
}
