/** The dashboard's views of the past: the heat map, charts, driver changes and siblings. */
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { fakeCard } from '../scenarios/support/card.js';
import { DAY, movableClock } from '../scenarios/support/clock.js';
import { startDaemon } from '../scenarios/support/daemon.js';
import { CHEAP_CHECK } from '../scenarios/support/programs.js';
import { act, assertSound, headingAppears, launchBrowser, openPage, tokenOf } from './support/browser.js';

/* global CanvasRenderingContext2D, window */

const CHECK = 'throughput.fp32';
const RUNS_FOR_BASELINE = 5;
const RUNS_TO_SLOW = 3;

/** @type {import('playwright-core').Browser} */
let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/** Runs in the page, where `written` then has the texts of its canvases. */
function watchCanvases() {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        window.written.add(text);
        fillText.call(this, text, ...rest);
    };
}

test('a card that a new driver slows down', async (t) => {
    const rig = fakeCard({ devices: [{ name: 'Twin' }, { name: 'Twin' }], faults: ['steady'] });
    const daemon = await startDaemon(t, { env: rig.env, checks: [CHECK] });
    const { devices } = await daemon.statusWhen(
        (status) => status.devices.filter((each) => each.last_run).length === 2,
    );
    const { id } = devices.find(({ pci }) => pci === rig.devices[0].pci);
    for (let run = 1; run < RUNS_FOR_BASELINE; run++) await daemon.runNow({ devices: id });
    const upgraded = rig.devices.map((device) => ({ ...device, driver: '2.0' }));
    rig.change({ devices: upgraded, faults: ['steady', { name: 'slow', factor: 1.25, device: 0 }] });
    await daemon.stop();
    const again = await startDaemon(t, { env: rig.env, checks: [CHECK], stateDir: daemon.stateDir });
    await again.statusWhen((status) => status.devices.every((each) => each.last_run.device.driver.endsWith('2.0')));
    for (let run = 1; run < RUNS_TO_SLOW; run++) await again.runNow({ devices: id });
    const { runs } = await again.get(`runs?device=${id}`);

    const { page, errors } = await openPage(t, browser, again.url);
    const chart = page.getByRole('img', { name: /^FP32 rate: from .*; usually / });

    await t.test('shows its sensors, its baseline and the change', async () => {
        await headingAppears(page, /is slow$/);
        assert.match(await page.locator('.card').first().innerText(), /41 °C[^]*70 \/ 300 W[^]*8 of the last 8 passed/);
        await page.evaluate(watchCanvases);
        await page.locator('.card h3 a').first().click();
        await chart.locator('canvas').first().waitFor();
        assert.deepEqual(await page.evaluate('[...written].sort()'), ['NVIDIA CUDA 2.0 →', 'slow below the band']);
        assert.match(await page.locator('.comparison').innerText(), /CUDA 1\.0[^]*CUDA 2\.0[^]*−20% FP32 rate/);
        const compared = await page.locator('.siblings tbody th').allInnerTexts();
        assert.deepEqual([compared.includes('FP32 rate'), compared.includes('throughput')], [true, false]);
        await assertSound(page);
    });

    await t.test('has a heat map for the keyboard, which a refresh does not disturb', async () => {
        await page.getByRole('link', { name: /^throughput 1 check/ }).press('Enter');
        const row = page.getByRole('link', { name: `${CHECK}: ${runs.length} passed` });
        await row.press('ArrowLeft');
        await page.locator('#tip').getByText(`run ${runs[1].id} `).waitFor();
        await again.runNow({ devices: id });
        await page.getByRole('link', { name: `${CHECK}: ${runs.length + 1} passed` }).waitFor();
        await page.keyboard.press('Enter');
        await headingAppears(page, `${CHECK} passed`);
        await page.getByText(runs[1].seed).waitFor();
        await page.goBack();
    });

    await t.test('zooms by dragging, and keeps its period and check in the address', async () => {
        await chart.scrollIntoViewIfNeeded();
        const { x, y, width, height } = await chart.boundingBox();
        await page.mouse.move(x + width / 2, y + height / 2);
        await page.mouse.down();
        await page.mouse.move(x + width * 0.75, y + height / 2, { steps: 2 });
        await page.mouse.up();
        await page.getByText('No runs in this period').waitFor();
        const query = new URLSearchParams(page.url().split('?')[1]);
        const minutes = (Date.parse(query.get('to')) - Date.parse(query.get('from'))) / 60_000;
        assert.ok(minutes > 14 && minutes < 19, `a quarter of an hour is not ${minutes} minutes`);
        await page.getByRole('link', { name: '1y', exact: true }).click();
        await chart.waitFor();
        await page.getByLabel('What to chart').selectOption(CHECK);
        await page.reload();
        await page.getByRole('img', { name: /^Kernel time: from / }).waitFor();
        assert.equal(await page.locator('[aria-label=Period] [aria-current]').innerText(), '1y');
    });

    await t.test('stands out among its siblings, and in the list of driver changes', async () => {
        await page.getByRole('link', { name: 'Siblings', exact: true }).click();
        await headingAppears(page, 'Siblings');
        const cells = await page
            .getByRole('row', { name: /^FP32 rate/ })
            .getByRole('cell')
            .allInnerTexts();
        assert.deepEqual(
            cells.map((cell) => cell.includes('−20%')),
            [true, false],
        );
        await assertSound(page);
        await page.getByRole('link', { name: 'Driver changes', exact: true }).click();
        await headingAppears(page, 'Driver changes');
        assert.deepEqual((await page.locator('.comparison .badge').allInnerTexts()).sort(), ['no change', 'slower']);
        await assertSound(page);
    });

    await t.test('can have its speed accepted', async () => {
        await page.goto(`${again.url}#/devices/${id}`);
        await act(page, 'Accept speed', { Token: tokenOf(again) });
        await headingAppears(page, 'Twin is ok');
        assert.deepEqual(errors, []);
    });

    await t.test(
        'lacks only its charts in a build without dygraphs, and keeps its state without the database',
        async () => {
            await page.route('**/dygraph.*', (route) => route.fulfill({ status: 404 }));
            await page.route('**/api/v1/incidents?*', (route) =>
                route.fulfill({ status: 503, json: { error: 'locked' } }),
            );
            await page.reload();
            await page.getByText('This build has no charts').waitFor();
            await page.getByText('The incidents cannot be read: locked').waitFor();
            await headingAppears(page, 'Twin is ok');
            assert.ok(await page.locator('.heat').isVisible());
        },
    );
});

test('a fault of a month ago', async (t) => {
    const state = { temperatureC: 88, index: 3, module: 5, serial: '1652923017935' };
    const rig = fakeCard({ faults: ['flipped_bit'], state });
    const clock = movableClock(rig.env);
    // Noon, so that no run of the first day falls on the second.
    clock.advance(DAY * 1.5 - (Math.floor(Date.now() / 1000) % DAY));
    const daemon = await startDaemon(t, { env: clock.env });
    const { id } = await daemon.deviceWhen((device) => device.incidents[0]?.cause);
    const [fault] = (await daemon.get('incidents/1')).faults;
    rig.change({ faults: [] });
    rig.set({ temperatureC: 41 });
    for (const days of [1, 29]) {
        clock.advance(days * DAY);
        await daemon.runNow();
    }
    const { page, errors } = await openPage(t, browser, `${daemon.url}#/results/${fault.result}`);
    const row = page.getByRole('link', { name: `${CHEAP_CHECK}: 1 wrong answer` });
    const chart = page.getByRole('img', { name: 'Temperature: from 88 °C to 88 °C' });

    await t.test('is in the history that its result leads to', async () => {
        await page.getByRole('link', { name: 'This check over time' }).click();
        await row.waitFor();
        assert.match(
            await page.locator('.summary').innerText(),
            /PCI address\s+0000:01:00\.0\s+GPU index\s+3\s+Slot\s+module 5\s+Serial number\s+1652923017935/,
        );
    });

    await t.test("has a red day, which leads to that day's runs and values alone", async () => {
        await page.getByLabel('What to chart').selectOption('');
        await page.getByRole('img', { name: /^Temperature: from 41 / }).waitFor();
        await row.press('Enter');
        await chart.waitFor();
        await page.getByRole('link', { name: `Run ${fault.run}`, exact: true }).first().waitFor();
        await page.getByRole('link', { name: 'All its kept runs' }).click();
        await headingAppears(page, 'Runs');
        await page.getByRole('link', { name: `Run ${fault.run}`, exact: true }).waitFor();
        assert.equal(await page.getByRole('row', { name: /pass Fake/ }).count(), 0);
        await assertSound(page);
    });

    await t.test('keeps its point on a chart that is zoomed into that day', async () => {
        const day = fault.at.slice(0, 10);
        await page.goto(`${daemon.url}#/devices/${id}?from=${day}T14:00:00Z&to=${day}T15:00:00Z`);
        await chart.scrollIntoViewIfNeeded();
        const hasPoint = (/** @type {HTMLCanvasElement[]} */ canvases) =>
            canvases.some((canvas) => {
                const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
                // The grid is grey, and the series is not.
                return data.some((red, i) => i % 4 === 0 && data[i + 3] > 200 && Math.abs(red - data[i + 2]) > 60);
            });
        assert.ok(await chart.locator('canvas').evaluateAll(hasPoint));
        assert.deepEqual(errors, []);
    });

    await t.test('and seven siblings fit side by side on a laptop', async () => {
        await page.route('**/api/v1/status', async (route) => {
            const status = await (await route.fetch()).json();
            const devices = Array.from({ length: 8 }, (_, index) => ({
                ...status.devices[0],
                id: `nvidia-${index}`,
                name: 'NVIDIA H100 80GB HBM3',
                driver: 'NVIDIA CUDA 580.178.04',
                card: { ...status.devices[0].card, index },
            }));
            await route.fulfill({ json: { ...status, devices } });
        });
        await page.setViewportSize({ width: 1280, height: 720 });
        await page.getByRole('link', { name: 'Siblings', exact: true }).click();
        await page.getByRole('link', { name: 'GPU 7, 0000:01:00.0' }).waitFor();
        const panel = page.getByRole('group', { name: 'Devices side by side' });
        assert.equal(await panel.evaluate((each) => each.scrollWidth - each.clientWidth), 0);
        await page.unrouteAll({ behavior: 'ignoreErrors' });
    });
});
