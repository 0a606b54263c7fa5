// What surrounds every view: the title, the header, the footer, and the warning that the daemon does not answer.

import { apiUrl } from './api.js';
import { byId, element, update } from './dom.js';
import { formatTime } from './format.js';
import { tokenButton } from './parts/dialog.js';
import { badge, icon } from './parts/badges.js';
import { openIncidents } from './parts/incidents.js';
import { code } from './parts/widgets.js';
import { OVERVIEW_URL, QUALIFICATIONS_URL } from './routes.js';
import { currentTheme, switchTheme } from './theme.js';

/** @import { Shown } from "./types.js" */

const NAVIGATION = [
    { name: 'Overview', href: OVERVIEW_URL, views: ['overview', 'device'] },
    { name: 'Incidents', href: '#/incidents', views: ['incidents', 'incident'] },
    { name: 'Accepted', href: '#/accepted', views: ['accepted'] },
    { name: 'Runs', href: '#/runs', views: ['runs', 'run', 'result'] },
    { name: 'Qualify', href: QUALIFICATIONS_URL, views: ['qualifications', 'qualification'] },
    { name: 'Siblings', href: '#/siblings', views: ['siblings'] },
    { name: 'Driver changes', href: '#/comparisons', views: ['comparisons'] },
];

/** @param {Shown | undefined} shown */
function navigationLinks(shown) {
    const view = shown?.route.view ?? '';
    const open = shown ? openIncidents(shown.status).length : 0;
    return NAVIGATION.map(({ name, href, views }) =>
        element(
            'a',
            { href, 'aria-current': view === views[0] ? 'page' : views.includes(view) && 'true' },
            name,
            name === 'Incidents' &&
                open > 0 &&
                element('span.count', {}, `${open}`, element('span.unseen', {}, ' open')),
        ),
    );
}

function themeButton() {
    const other = currentTheme() === 'dark' ? 'light' : 'dark';
    const title = `Switch to the ${other} theme`;
    return element('button.plain', { title, 'aria-label': title, onclick: switchTheme }, icon(other));
}

/** @param {Shown | undefined} shown @param {string} state the rig's, or "unknown" */
function showHeader(shown, state) {
    const host = shown?.status.host;
    document.title = [shown?.title, host && `${host}: ${state}`, 'gpuvet'].filter(Boolean).join(' · ');
    update(byId('rig'), [element('span.host', {}, host), badge(state)]);
    update(byId('places'), navigationLinks(shown));
    update(byId('tools'), [tokenButton(), themeButton()]);
}

/** @param {Shown} shown */
export function showConnected(shown) {
    const { state, version, now } = shown.status;
    document.body.classList.remove('lost');
    update(byId('contact'), []);
    showHeader(shown, state);
    const api = element('a', { href: apiUrl('status') }, 'status as JSON');
    update(byId('footer'), [`gpuvet ${version} · updated ${formatTime(now)} · `, api]);
}

/**
 * Old results stay readable, but lose their colour: nothing unconfirmed may look healthy.
 * @param {Shown | undefined} shown
 */
export function showDisconnected(shown) {
    document.body.classList.add('lost');
    showHeader(shown, 'unknown');
    if (!shown) update(byId('view'), []);
    const advice = element(
        'p',
        {},
        shown && `What you see is from ${formatTime(shown.status.now)}. `,
        'This page keeps trying; on the rig, see ',
        code('systemctl status gpuvet'),
        '.',
    );
    const words = element('div', {}, element('strong', {}, 'No contact with the daemon'), advice);
    update(byId('contact'), [element('div.loss', {}, icon('warning'), words)]);
}
