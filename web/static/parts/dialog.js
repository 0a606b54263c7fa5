// Asks before a change, sends it with the token, and tells the daemon's answer.

import { ApiError, clearCache, post } from '../api.js';
import { byId, element, update } from '../dom.js';
import { loadItem, saveItem } from '../storage.js';
import { icon } from './badges.js';
import { code, notice, toolbar } from './widgets.js';

/** @import { Child } from "../dom.js" */

/**
 * @typedef {Record<string, string>} Values
 *
 * @typedef {object} Field
 * @property {string} name of the body's member
 * @property {string} label
 * @property {string} [example]
 * @property {boolean} [required]
 * @property {[string, string][]} [choices] values and their names
 * @property {(values: Values) => boolean} [when] it applies only then
 *
 * @typedef {object} Action
 * @property {string} verb on its button
 * @property {string} icon
 * @property {string} title
 * @property {string} explanation
 * @property {string} route
 * @property {object} body the fields are added to it
 * @property {Field[]} [fields]
 */

const TOAST_MS = 8000;
const dialog = /** @type {HTMLDialogElement} */ (byId('dialog'));
let toastTimer = 0;

/** Null until one is entered; empty if a change went through without one, as where a proxy adds it. */
function savedToken() {
    return loadItem('sessionStorage', 'token');
}

/** @param {string | null} token */
function saveToken(token) {
    saveItem('sessionStorage', 'token', token);
    dispatchEvent(new Event('gpuvet:redraw'));
}

/** @param {string} words */
export function toast(words) {
    update(byId('toast'), [element('p', {}, words)]);
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => update(byId('toast'), []), TOAST_MS);
}

/** @param {boolean} required */
function tokenField(required) {
    const input = element('input', {
        name: 'token',
        type: 'password',
        autocomplete: 'off',
        required,
        pattern: '\\s*[!-~]+\\s*',
        title: 'Printable ASCII characters, without spaces',
        'aria-describedby': 'token-hint',
    });
    const where = code('sudo cat /var/lib/gpuvet/token');
    const hint = element('small', { id: 'token-hint' }, 'On the rig: ', where, '. Only this tab keeps it.');
    return element('div.token', {}, element('label', {}, 'Token', input), hint);
}

/** @param {Field} field */
function fieldOf({ name, label, example, required = false, choices }) {
    const control = choices
        ? element('select', { name }, ...choices.map(([value, words]) => element('option', { value }, words)))
        : element('input', { name, required, placeholder: example ?? false, autocomplete: 'off' });
    return element('label', {}, label, control);
}

/** Without the fields that are empty or do not apply. @param {HTMLFormElement} form @returns {Values} */
function valuesOf(form) {
    const pairs = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    return Object.fromEntries(pairs.filter(([, value]) => value));
}

/**
 * @param {string} title @param {string} verb @param {Child[]} content
 * @param {(form: HTMLFormElement) => void} submit
 */
function openForm(title, verb, content, submit) {
    const onsubmit = (/** @type {Event} */ event) => {
        event.preventDefault();
        submit(form);
    };
    const cancel = element('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel');
    const form = /** @type {HTMLFormElement} */ (
        element(
            'form',
            { onsubmit },
            element('h2', { id: 'dialog-title' }, title),
            ...content,
            toolbar(cancel, element('button.primary', { type: 'submit' }, verb)),
        )
    );
    dialog.replaceChildren(form);
    return form;
}

/** @param {unknown} error */
function explainFailure(error) {
    if (!(error instanceof ApiError)) return 'The daemon did not answer, so the change may or may not have been made.';
    return error.status === 401 ? 'The daemon does not take that token.' : `The daemon refused: ${error.message}`;
}

/** @param {Action} action */
function ask({ title, verb, explanation, route, body, fields = [] }) {
    const tokenPlace = element('div', {}, savedToken() === null && tokenField(false));
    const failure = element('div', { role: 'alert' });
    const labels = fields.map(fieldOf);
    const content = [element('p.muted', {}, explanation), ...labels, tokenPlace, failure];
    const form = openForm(title, verb, content, async () => {
        if (form.ariaBusy === 'true') return;
        const { token = savedToken() ?? '', ...values } = valuesOf(form);
        form.ariaBusy = 'true';
        failure.replaceChildren();
        try {
            const { message } = await post(route, { ...body, ...values }, token);
            if (form.isConnected) dialog.close();
            toast(`Done: ${message}`);
            clearCache();
            saveToken(token);
        } catch (error) {
            if (error instanceof ApiError && error.status === 401) {
                saveToken(null);
                tokenPlace.replaceChildren(tokenField(true));
                tokenPlace.querySelector('input')?.focus();
            }
            if (form.isConnected && dialog.open) failure.append(notice('bad', 'cross', explainFailure(error)));
            else toast(explainFailure(error));
        } finally {
            form.ariaBusy = 'false';
        }
    });
    form.onchange = () =>
        fields.forEach(({ when }, index) => {
            labels[index].hidden = when ? !when(valuesOf(form)) : false;
            labels[index].lastElementChild?.toggleAttribute('disabled', labels[index].hidden);
        });
    form.dispatchEvent(new Event('change'));
    dialog.showModal();
}

/** @param {Action} action */
export function actionButton(action) {
    return element('button', { 'data-key': action.verb, onclick: () => ask(action) }, icon(action.icon), action.verb);
}

function askForToken() {
    const why = element('p.muted', {}, "Anyone may look. To run, pause, clear or accept, you need the daemon's token.");
    openForm('Enter the token', 'Keep', [why, tokenField(true)], (form) => {
        saveToken(valuesOf(form).token);
        dialog.close();
    });
    dialog.showModal();
}

export function tokenButton() {
    const held = Boolean(savedToken());
    const words = held ? 'Forget token' : 'Enter token';
    const attributes = { 'aria-label': words, onclick: held ? () => saveToken(null) : askForToken };
    return element('button.plain', attributes, icon(held ? 'unlocked' : 'locked'), element('span.optional', {}, words));
}

addEventListener('hashchange', () => dialog.close());
// The token must not stay in a closed form.
dialog.addEventListener('close', () => dialog.open || dialog.replaceChildren());
