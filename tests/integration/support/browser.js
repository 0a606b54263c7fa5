/** Chromium, and what every page of the dashboard is held to. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

/** @import { Browser, Page } from 'playwright-core' */

/** Only there to end a test that would otherwise hang. */
const PATIENCE_MS = 120_000;
export const PHONE = { width: 360, height: 740 };

/** @returns {Promise<Browser>} */
export function launchBrowser() {
    const program = process.env.CHROMIUM ?? 'chromium';
    const executablePath = execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim();
    return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/**
 * @param {import('node:test').TestContext} t @param {Browser} browser @param {string} url
 * @param {import('playwright-core').BrowserContextOptions} [options]
 * @returns {Promise<{page: Page, errors: string[]}>} `errors` collects the console's, alerts, and requests to elsewhere
 */
export async function openPage(t, browser, url, options) {
    const page = await browser.newPage(options);
    t.after(() => page.close());
    page.setDefaultTimeout(PATIENCE_MS);
    /** @type {string[]} */
    const errors = [];
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('dialog', (alert) => errors.push(alert.message()) && alert.dismiss());
    page.on('request', (request) => request.url().startsWith(url.split('#')[0]) || errors.push(request.url()));
    await page.goto(url);
    return { page, errors };
}

/** @param {Page} page @param {string | RegExp} name */
export function headingAppears(page, name) {
    return page.getByRole('heading', { name, level: 1 }).waitFor();
}

/** @param {{stateDir: string}} daemon */
export function tokenOf({ stateDir }) {
    return fs.readFileSync(`${stateDir}/token`, 'utf8').trim();
}

/**
 * Presses an action's button, fills in its form, and waits until the daemon has obeyed.
 * @param {Page} page @param {string} name @param {Record<string, string>} [fields] by label
 */
export async function act(page, name, fields = {}) {
    await page.getByRole('button', { name, exact: true }).click();
    const dialog = page.getByRole('dialog');
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
    await dialog.getByRole('button', { name }).click();
    await page.locator('dialog:not([open]), dialog .notice').waitFor({ state: 'attached' });
    assert.deepEqual(await page.locator('dialog .notice').allInnerTexts(), []);
}

/** @param {Page} page @returns {Promise<string[]>} axe-core's serious and critical findings */
export async function violations(page) {
    // Evaluated, since the page's policy rightly refuses a script element.
    if (!(await page.evaluate('window.axe !== undefined'))) await page.evaluate(axe.source);
    /** @type {import('axe-core').AxeResults} */
    const results = await page.evaluate("axe.run({resultTypes: ['violations'], preload: false})");
    return results.violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`);
}

/** The view is accessible, fits the screen, and shows no value that went astray. @param {Page} page */
export async function assertSound(page) {
    await page.locator('main[aria-busy=false]').waitFor();
    const where = page.url();
    assert.deepEqual(await violations(page), [], where);
    const overflowing = await page
        .locator('html, #places, .heat')
        .evaluateAll((all) => all.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.tagName));
    assert.deepEqual(overflowing, [], where);
    assert.doesNotMatch(
        await page.locator('body').innerText(),
        /undefined|NaN|\bnull\b|\[object|cannot be (read|shown)/,
        where,
    );
}
