/** Times each view of a running daemon's dashboard. usage: node measure.js URL LOADS */
import os from 'node:os';
import { launchBrowser } from '../../tests/integration/support/browser.js';

/* global document, location, MutationObserver, requestAnimationFrame, window */

/** @typedef {{name: string, hash: string, shows: Record<string, number>}} View `shows` has the least count for each selector */

const TARGET_MS = 300;
const RUNS_PER_DAY = 96;
const OLDEST_MS = 30 * 3600_000;
const SCREEN = { width: 1920, height: 1080 };
const [url, loads] = [process.argv[2], Number(process.argv[3])];

/** @param {string} route @returns {Promise<any>} */
async function get(route) {
    return (await fetch(`${url}api/v1/${route}`)).json();
}

/** @returns {Promise<View[]>} */
async function listViews() {
    const [{ id: incident, device }] = (await get('incidents')).incidents;
    const [{ result }] = (await get(`incidents/${incident}`)).faults;
    const { runs } = await get(`runs?device=${device}&limit=200`);
    // Else the views of a day and a week would be quick for want of runs.
    if (Date.now() - Date.parse(runs[RUNS_PER_DAY].finished) > OLDEST_MS)
        throw new Error('the history has too few recent runs; remove history-8, and a new one is made');
    const deep = runs.find((/** @type {any} */ run) => run.profile === 'deep');
    const history = { '.heat .cells': 8, '.chart': 8, '.comparison': 1, '.siblings': 1 };
    return [
        { name: 'no such page, as the floor', hash: '/elsewhere', shows: { h1: 1 } },
        { name: 'overview', hash: '/', shows: { '.card': 8, '.strip a': 240, 'a.tile': 64 } },
        { name: 'device, a day', hash: `/devices/${device}`, shows: history },
        { name: 'device, a week', hash: `/devices/${device}?range=7d`, shows: history },
        { name: 'device, a year', hash: `/devices/${device}?range=1y`, shows: history },
        { name: 'runs', hash: '/runs', shows: { 'tbody tr': 50 } },
        { name: 'a deep run', hash: `/runs/${deep.id}`, shows: { 'tbody tr': 195 } },
        { name: 'a fault', hash: `/results/${result}`, shows: { '.mismatch': 16, '.error-map': 1, '.source': 1 } },
        { name: 'incidents', hash: '/incidents', shows: { 'tbody tr': 12 } },
        { name: 'an incident', hash: `/incidents/${incident}`, shows: { 'tbody tr': 40, '.error-map': 1 } },
        { name: 'siblings', hash: '/siblings', shows: { '.figure': 32 } },
        { name: 'driver changes', hash: '/comparisons', shows: { '.comparison': 50 } },
    ];
}

/** Runs in the page. `whenDrawn` gives the page's time once the next view has been laid out and painted. */
function watchDrawing() {
    const isOverdue = (/** @type {Element} */ chart) =>
        chart.getBoundingClientRect().top < window.innerHeight && !chart.querySelector('canvas');
    window.whenDrawn = () =>
        new Promise((resolve, reject) => {
            const observer = new MutationObserver(() => {
                if (!document.querySelector('main[aria-busy=false]')) return;
                observer.disconnect();
                if ([...document.querySelectorAll('.chart')].some(isOverdue))
                    reject(new Error('a chart in sight is blank'));
                requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
            });
            observer.observe(document, { subtree: true, attributeFilter: ['aria-busy'] });
        });
    window.firstDrawn = window.whenDrawn();
}

/** @param {import('playwright-core').Page} page @param {string} hash @returns {Promise<number>} */
async function timeLoad(page, hash) {
    await page.goto('about:blank');
    await page.goto(`${url}#${hash}`, { waitUntil: 'commit' });
    return page.evaluate(() => window.firstDrawn);
}

/** From a page that has fetched nothing but the status. @type {typeof timeLoad} */
async function timeLink(page, hash) {
    await timeLoad(page, '/nowhere');
    return page.evaluate(async (target) => {
        const [start, end] = [performance.now(), window.whenDrawn()];
        location.hash = target;
        return (await end) - start;
    }, hash);
}

/** A view that is quick because it is empty gives no figure. @param {import('playwright-core').Page} page @param {View} view */
async function requireWhole(page, { name, shows }) {
    const lacking = await page.evaluate(
        (wanted) =>
            Object.entries(wanted).find(([selector, count]) => document.querySelectorAll(selector).length < count),
        shows,
    );
    if (lacking)
        throw new Error(`${name} has fewer than ${lacking[1]} of '${lacking[0]}'; if the history is old, remove it`);
}

const browser = await launchBrowser();
try {
    const page = await browser.newPage({ viewport: SCREEN });
    await page.addInitScript(watchDrawing);
    console.log(
        `Chromium ${browser.version()}, ${os.availableParallelism()} host cores; medians (range) of ${loads}.\n`,
    );
    console.log('| view | by a link | by its address | target | verdict |\n|---|---|---|---|---|');
    for (const view of await listViews()) {
        const figures = [];
        let met = true;
        for (const time of [timeLink, timeLoad]) {
            const all = [];
            for (let load = 0; load <= loads; load++) {
                all.push(Math.round(await time(page, view.hash)));
                await requireWhole(page, view);
            }
            const times = all.slice(1).sort((a, b) => a - b);
            const median = times[loads >> 1];
            figures.push(`${median} ms (${times[0]} to ${times.at(-1)})`);
            met &&= median <= TARGET_MS;
        }
        console.log(`| ${view.name} | ${figures.join(' | ')} | at most ${TARGET_MS} ms | ${met ? 'met' : 'missed'} |`);
        if (!met) process.exitCode = 1;
    }
} finally {
    await browser.close();
}
