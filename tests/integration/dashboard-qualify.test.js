/** Qualifications, compute units and the kernel's log in the dashboard. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { fakeCard } from '../scenarios/support/card.js';
import { startDaemon } from '../scenarios/support/daemon.js';
import { fakeKernelLog, xid } from '../scenarios/support/kernel_log.js';
import { temporaryFolder } from '../scenarios/support/programs.js';
import { act, assertSound, headingAppears, launchBrowser, openPage, tokenOf } from './support/browser.js';

/** @type {import('playwright-core').Browser} */
let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

test('a qualification is started, stopped and read, and leads to the bad unit', async (t) => {
    const numbered = { name: 'numbered_units', count: 8 };
    const [gpu, log] = [fakeCard({ devices: [{ computeUnits: 8 }], faults: [numbered] }), fakeKernelLog()];
    const daemon = await startDaemon(t, { env: { ...gpu.env, ...log.env }, checks: ['unit.int32'] });
    await daemon.statusWhen(({ state }) => state === 'ok');
    const { page, errors } = await openPage(t, browser, `${daemon.url}#/qualifications`);
    await act(page, 'Qualify', { Token: tokenOf(daemon), 'What was repaired': '<b>Riser</b>' });
    await page.getByRole('link', { name: 'Overview', exact: true }).click();
    await page.getByRole('link', { name: 'Qualification 1 is under way' }).click();
    await headingAppears(page, 'Qualification 1: running');
    await page.getByText('<b>Riser</b>').waitFor();
    await act(page, 'Stop');
    await headingAppears(page, 'Qualification 1: incomplete');

    gpu.change({ faults: [numbered, { name: 'rare_on_unit', unit: 5, rarity: 8, bit: 9 }] });
    log.add(xid(31, 'pid=1415, name=<i>train, MMU Fault'));
    await daemon.command('qualifications', { checks: 'unit.int32', duration: '10ms' }, 202);
    await page.goto(`${daemon.url}#/qualifications/2`);
    await headingAppears(page, 'Qualification 2: failed');
    await page.getByText(/on compute unit 5/).first().waitFor();
    await page.locator('.charts canvas').first().waitFor();
    await assertSound(page);
    const started = page.waitForEvent('download');
    await page.getByRole('link', { name: 'HTML' }).click();
    const file = `${temporaryFolder()}/record.html`;
    await (await started).saveAs(file);
    assert.match(fs.readFileSync(file, 'utf8'), /<strong>replace<\/strong>/);

    await page.getByRole('link', { name: /^Fake Card 0/ }).click();
    await page.getByText(/<i>train/).first().waitFor();
    await page.getByRole('img', { name: 'wrong: unit 5' }).waitFor();
    await assertSound(page);
    assert.deepEqual(errors, []);
});

test("a soak's bad unit has a row of its own, beside those that quick has passed", async (t) => {
    const numbered = { name: 'numbered_units', count: 8 };
    const gpu = fakeCard({ devices: [{ computeUnits: 8, memory: 2 ** 28 }], faults: [numbered] });
    const daemon = await startDaemon(t, { env: gpu.env, checks: ['unit.int32'], args: ['--hunt-duration', '10ms'] });
    const { id } = await daemon.deviceWhen(({ state }) => state === 'ok');
    gpu.change({ faults: [numbered, { name: 'rare_on_unit', unit: 3, rarity: 8, bit: 3, only: 'stream_load' }] });
    await daemon.runNow({ profile: 'soak', duration: '10ms', checks: ['throughput.soak'] });
    const { page, errors } = await openPage(t, browser, `${daemon.url}#/devices/${id}`);
    await page.locator('[data-key="throughput.soak"]').getByRole('img', { name: 'wrong: unit 3' }).waitFor();
    await page.getByRole('img', { name: '8 units right' }).waitFor();
    await assertSound(page);
    assert.deepEqual(errors, []);
});
