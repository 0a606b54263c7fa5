// Light or dark: the system's choice, until the reader makes another.

import { loadItem, saveItem } from './storage.js';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function systemTheme() {
    return systemIsDark.matches ? 'dark' : 'light';
}

export function currentTheme() {
    return loadItem('localStorage', 'theme') ?? systemTheme();
}

function apply() {
    document.documentElement.dataset.theme = currentTheme();
    dispatchEvent(new Event('gpuvet:redraw')); // a canvas does not follow the style sheet
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme() {
    const other = currentTheme() === 'dark' ? 'light' : 'dark';
    saveItem('localStorage', 'theme', other === systemTheme() ? null : other);
    apply();
}

systemIsDark.addEventListener('change', apply);
apply();
