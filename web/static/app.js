// Shows the view that the address names, and keeps it fresh.

import { clearCache, getStatus } from './api.js';
import { byId, element, update } from './dom.js';
import { showConnected, showDisconnected } from './frame.js';
import { errorView } from './parts/widgets.js';
import { parseRoute } from './routes.js';
import { deviceView } from './views/device.js';
import { incidentView } from './views/incident.js';
import { acceptedView, comparisonsView, incidentsView, qualificationsView, runsView, siblingsView } from './views/lists.js';
import { overview } from './views/overview.js';
import { qualificationView } from './views/qualification.js';
import { resultView } from './views/result.js';
import { runView } from './views/run.js';

/** @import { Route, Shown, Status, View } from "./types.js" */

const REFRESH_MS = { running: 1000, idle: 2500, hidden: 30000 };

/** @type {Record<Route["view"], (status: Status, route: Route) => View | Promise<View>>} */
const VIEWS = {
    overview,
    device: deviceView,
    runs: runsView,
    run: runView,
    result: resultView,
    incidents: incidentsView,
    incident: incidentView,
    accepted: acceptedView,
    qualifications: qualificationsView,
    qualification: qualificationView,
    siblings: siblingsView,
    comparisons: comparisonsView,
    unknown: () => errorView('No such page', 'The overview leads to every device, incident and run.'),
};

const main = byId('view');

/** @type {Shown | undefined} */
let shown;
let latestRefresh = 0;
let timer = 0;

/** A change of filter or period is not a new page, so it keeps the focus and the scroll. @param {Route} route */
function pageOf(route) {
    return `${route.path} ${route.query.before ?? ''}`;
}

/** @param {Status} status @param {Route} route @param {View} view */
function show(status, route, view) {
    const navigated = shown && pageOf(shown.route) !== pageOf(route);
    shown = { status, route, title: view.title };
    showConnected(shown);
    update(main, [element('div.view', { 'data-key': pageOf(route) }, ...view.content)]);
    if (navigated) {
        main.focus({ preventScroll: true });
        scrollTo(0, 0);
    }
}

/** @param {Status} status @param {Route} route @returns {Promise<View>} */
async function buildView(status, route) {
    try {
        return await VIEWS[route.view](status, route);
    } catch (error) {
        // Replace the old view, which the reader would take to be current.
        console.error(error);
        return errorView('This page cannot be shown', `Reloading may help. The cause: ${error}`);
    }
}

function refreshDelay() {
    if (document.hidden) return REFRESH_MS.hidden;
    return shown?.status.devices.some((device) => device.progress) ? REFRESH_MS.running : REFRESH_MS.idle;
}

async function refresh() {
    clearTimeout(timer);
    const mine = ++latestRefresh;
    const route = parseRoute(location.hash);
    try {
        const status = await getStatus().catch(() => null);
        // A wall screen has nobody to reload it after an upgrade.
        if (status && shown && status.version !== shown.status.version) return location.reload();
        const view = status && (await buildView(status, route));
        if (mine !== latestRefresh) return; // the reader has moved on
        if (status && view) {
            show(status, route, view);
        } else {
            clearCache();
            showDisconnected(shown);
        }
    } finally {
        if (mine === latestRefresh) {
            main.setAttribute('aria-busy', 'false');
            timer = setTimeout(refresh, refreshDelay());
        }
    }
}

addEventListener('hashchange', () => {
    main.setAttribute('aria-busy', 'true');
    refresh();
});
addEventListener('gpuvet:redraw', refresh);
document.addEventListener('visibilitychange', refresh);
// As a plain link it would replace the view's address.
byId('skip').addEventListener('click', (event) => {
    event.preventDefault();
    main.focus();
});
refresh();
