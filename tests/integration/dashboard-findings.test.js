/** The dashboard shows what generated kernels find. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { card, startDaemon } from '../scenarios/support/daemon.js';
import { faultLayer, oclgrindEnvironment } from '../scenarios/support/programs.js';
import { awaitSettledFault } from '../scenarios/support/case_files.js';
import { act, assertSound, headingAppears, launchBrowser, openPage, tokenOf } from './support/browser.js';

test('a finding is counted on its card, and leads to its reduced kernel', async (t) => {
    const plan = { devices: [card(1)], faults: [{ name: 'xor_is_or', only: 'void generated' }] };
    const daemon = await startDaemon(t, {
        env: faultLayer(plan, oclgrindEnvironment()).env,
        args: ['--fuzz-jobs', '1'],
    });
    await daemon.deviceWhen((device) => device.state === 'ok');
    await daemon.command('runs', { profile: 'fuzz', seed: '1' }, 202);
    const browser = await launchBrowser();
    t.after(() => browser.close());
    const { page, errors } = await openPage(t, browser, daemon.url);
    await awaitSettledFault(daemon);
    await act(page, 'Pause', { Token: tokenOf(daemon) });
    const { findings } = await daemon.deviceWhen((device) => device.findings.length > 0);
    const finding = findings.find((/** @type {any} */ each) => each.id === 'wrong-plain');

    await headingAppears(page, /is ok$/);
    await page.getByRole('link', { name: new RegExp(`^${findings.length} driver bugs? found`) }).click();
    await headingAppears(page, 'Card 1 is ok');
    await assertSound(page);
    await page.getByRole('link', { name: finding.id, exact: true }).click();
    await headingAppears(page, /^fuzz\.\w+ gave wrong answers$/);
    assert.equal(await page.locator('main h2').first().innerText(), 'Reduced kernel');
    const { evidence } = await daemon.get(`results/${finding.result}`);
    assert.equal(await page.locator('.source').textContent(), evidence.case.source.trimEnd());
    assert.deepEqual(errors, []);
});
