// Each view's address. It lives in the fragment, so the server needs no route for it.

export const OVERVIEW_URL = '#/';

/** @param {string} id */
export function deviceUrl(id) {
    return `#/devices/${encodeURIComponent(id)}`;
}

/** @param {number} id */
export function runUrl(id) {
    return `#/runs/${id}`;
}

/** @param {string} hash @returns {{view: "overview" | "device" | "run" | "unknown", id: string}} */
export function parseRoute(hash) {
    const device = /^#\/devices\/([\w.-]+)$/.exec(hash);
    if (device) return { view: 'device', id: device[1] };
    const run = /^#\/runs\/([1-9]\d{0,14})$/.exec(hash);
    if (run) return { view: 'run', id: run[1] };
    return { view: hash === '' || hash === OVERVIEW_URL ? 'overview' : 'unknown', id: '' };
}
