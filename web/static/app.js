// Shows the view that the address names, keeps it fresh, and says when the daemon is lost.

import { forgetAnswers, getStatus } from './api.js';
import { drawChart } from './chart.js';
import { deviceView } from './device_view.js';
import { element, update } from './dom.js';
import { formatTime } from './format.js';
import { overview } from './overview.js';
import { parseRoute } from './routes.js';
import { runView } from './run_view.js';
import { badge, code, deadEnd, glyph } from './widgets.js';

/** @import { Status, View } from "./types.js" */

const REFRESH_MS = { running: 1000, idle: 2500, hidden: 30000 };

/** @type {Record<ReturnType<typeof parseRoute>["view"], (status: Status, id: string) => View | Promise<View>>} */
const VIEWS = {
    overview,
    device: deviceView,
    run: runView,
    unknown: () => deadEnd('No such page', 'The overview leads to every device and run.'),
};

const [rig, contact, main, footer] = ['rig', 'contact', 'view', 'footer'].map(
    (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

/** What is on the screen. @type {{status: Status, title: string, hash: string} | undefined} */
let shown;
let latestRefresh = 0;
let timer = 0;

/** @param {string} state the rig's, or "unknown" */
function showFrame(state) {
    const host = shown?.status.host;
    document.title = [shown?.title, host && `${host}: ${state}`, 'gpuvet'].filter(Boolean).join(' · ');
    update(rig, [element('span.host', {}, host), badge(state)]);
}

/** @param {Status} status @param {View} view @param {string} hash */
function show(status, view, hash) {
    const navigated = shown && shown.hash !== hash;
    shown = { status, title: view.title, hash };
    document.body.classList.remove('lost');
    update(contact, []);
    showFrame(status.state);
    update(main, [element('div.view', { 'data-key': hash }, ...view.content)]);
    const api = element('a', { href: 'api/v1/status' }, 'status as JSON');
    update(footer, [`gpuvet ${status.version} · updated ${formatTime(status.now)} · `, api]);
    drawChart();
    if (navigated) {
        main.focus({ preventScroll: true });
        scrollTo(0, 0);
    }
}

/** Old results stay readable, but lose their colour: nothing unconfirmed may look healthy. */
function showLoss() {
    forgetAnswers();
    document.body.classList.add('lost');
    showFrame('unknown');
    const message = element(
        'span',
        {},
        element('strong', {}, 'No contact with the daemon. '),
        shown && `What you see is from ${formatTime(shown.status.now)}. `,
        'This page keeps trying; on the rig, see ',
        code('systemctl status gpuvet'),
        '.',
    );
    update(contact, [element('p.notice.bad', {}, glyph('error'), message)]);
}

function refreshDelay() {
    if (document.hidden) return REFRESH_MS.hidden;
    return shown?.status.devices.some((device) => device.progress) ? REFRESH_MS.running : REFRESH_MS.idle;
}

async function refresh() {
    clearTimeout(timer);
    const mine = ++latestRefresh;
    const hash = location.hash;
    const route = parseRoute(hash);
    try {
        const status = await getStatus().catch(() => null);
        const view = status && (await VIEWS[route.view](status, route.id));
        if (mine !== latestRefresh) return; // the reader has moved on
        if (status && view) show(status, view, hash);
        else showLoss();
    } catch (error) {
        // Such as an answer from a newer daemon than this page. The old view must not pass for a fresh one.
        showLoss();
        throw error;
    } finally {
        if (mine === latestRefresh) timer = setTimeout(refresh, refreshDelay());
    }
}

addEventListener('hashchange', refresh);
document.addEventListener('visibilitychange', refresh);
refresh();
