/** The dashboard in Chromium, against the real daemon. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, before, test } from 'node:test';
import { chromium } from 'playwright-core';
import { card, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, driversEnvironment, execute, faultLayer, gpuvet, OTHER_CHEAP_CHECK } from './support/programs.js';
import { behindPrefix } from './support/relays.js';
import { runChecks, withDefects } from './support/runs.js';

/** @import { Page } from 'playwright-core' */
/** @import { TestContext } from 'node:test' */

/** Only there to end a test that would otherwise hang. */
const PATIENCE_MS = 120_000;

/** @type {import('playwright-core').Browser} */
let browser;

before(async () => {
    const program = process.env.CHROMIUM ?? 'chromium';
    const executablePath = execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});
after(() => browser?.close());

/**
 * @param {TestContext} t @param {string} url
 * @returns {Promise<{page: Page, errors: string[]}>} `errors` collects the console's, and requests to elsewhere
 */
async function open(t, url) {
    const page = await browser.newPage();
    t.after(() => page.close());
    page.setDefaultTimeout(PATIENCE_MS);
    const errors = [];
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('request', (request) => request.url().startsWith(url.split('#')[0]) || errors.push(request.url()));
    await page.goto(url);
    return { page, errors };
}

/** @param {Page} page @param {string | RegExp} name */
function headingAppears(page, name) {
    return page.getByRole('heading', { name, level: 1 }).waitFor();
}

test('stored results appear, behind a path prefix too, and a refresh disturbs nothing', async (t) => {
    const daemon = await startDaemon(t, { env: faultLayer({ devices: [card(1)] }).env, args: ['--interval', '2s'] });
    const { host } = await daemon.get('status');
    const { page, errors } = await open(t, await behindPrefix(t, daemon.url));
    await headingAppears(page, `${host} is ok`);
    assert.equal(await page.title(), `${host}: ok · gpuvet`);

    await page.locator('.card').getByRole('link', { name: 'Card 1' }).click();
    await page.locator('.chart canvas').first().hover({ force: true });
    await page
        .locator('.chart')
        .getByText(/^Run \d+, .*: pass in /)
        .waitFor();

    const summary = page.locator('summary', { hasText: CHEAP_CHECK });
    await summary.press('Enter');
    const [newest] = await daemon.runsWhenAtLeast(1);
    await page
        .getByRole('link', { name: `Run ${newest.id + 1}`, exact: true })
        .first()
        .waitFor();
    const { description } = (await daemon.get('checks')).checks.find((check) => check.name === CHEAP_CHECK);
    assert.ok(await page.getByText(description).isVisible());
    assert.equal(await summary.and(page.locator(':focus')).count(), 1);

    await page
        .getByRole('link', { name: `Run ${newest.id}`, exact: true })
        .last()
        .click();
    await headingAppears(page, `Run ${newest.id}: pass`);
    await page.reload();
    await page.getByText(newest.seed).waitFor();
    const [result] = (await daemon.get(`runs/${newest.id}`)).results;
    assert.ok((await summary.innerText()).includes(result.values_checked.toLocaleString('en-US')));
    assert.deepEqual(errors, []);
});

test('a planted fault leads to its evidence; a known defect and a hostile name show as what they are', async (t) => {
    const name = `<img src=x onerror="alert(1)"> & '${'W'.repeat(60)}`;
    const devices = [card(1), { ...card(2), name: Buffer.from(`${name}\xff`, 'latin1') }];
    const faults = [
        { name: 'flipped_bit', device: 1 },
        { name: 'refused_launch', only: 'print_products' },
    ];
    const { env } = faultLayer({ devices, faults });
    const { signature } = (await runChecks(env, [OTHER_CHEAP_CHECK])).result(OTHER_CHEAP_CHECK);
    const args = withDefects(
        `[no-printf]\ndriver = Portable*\nversions = any\ncheck = ${OTHER_CHEAP_CHECK}\nsignature = ${signature}\nnote = <b>Do without.</b>\n`,
    );
    const daemon = await startDaemon(t, { env, args, checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] });
    const { devices: [{ last_run: failed }] } = await daemon.statusWhen((rig) => rig.devices[0]?.incidents[0]?.cause);

    const { page, errors } = await open(t, daemon.url);
    await page.setViewportSize({ width: 360, height: 740 });
    const assertTame = async () => {
        assert.equal(await page.locator('main img, main b').count(), 0);
        assert.equal(await page.locator('html').evaluate((html) => html.scrollWidth - html.clientWidth), 0);
    };
    await headingAppears(page, /is failing$/);
    assert.deepEqual(await page.locator('.card h3').allInnerTexts(), [`${name}\ufffd`, 'Card 1']);
    await assertTame();

    await page.locator('.card h3 a').first().click();
    await headingAppears(page, `${name}\ufffd is failing`);
    const incident = page.locator('.notice', { hasText: `Incident 1: fail in ${CHEAP_CHECK}` });
    await incident.getByText(/^Likely cause: .*sibling clean/).waitFor();
    const { message, evidence } = (await daemon.get(`runs/${failed.id}`)).results.find(
        (result) => result.check === CHEAP_CHECK,
    );
    const shown = await page.locator('details', { hasText: CHEAP_CHECK }).innerText();
    const [{ expected, actual }] = evidence.mismatches;
    for (const part of [message, `\t${expected}\t${actual}`, `--check ${CHEAP_CHECK} --seed ${failed.seed}`])
        assert.ok(shown.includes(part), `${part} is not in:\n${shown}`);

    const known = page.locator('details', { hasText: OTHER_CHEAP_CHECK });
    await known.locator('summary').click();
    assert.match(await known.innerText(), /^!\s+known\s[^]*Known defect no-printf: <b>Do without\.<\/b>/);
    await assertTame();
    assert.deepEqual(errors, []);
});

test('a run in progress shows, as does the loss of the daemon and its return', async (t) => {
    const layer = faultLayer({ faults: [{ name: 'hang', only: 'local_exchange' }] });
    const daemon = await startDaemon(t, {
        env: layer.env,
        checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK],
        args: ['--timeout', '1h'],
    });
    const { page } = await open(t, daemon.url);
    await page.getByText(`1 of 2: ${CHEAP_CHECK}`).waitFor();
    await headingAppears(page, /is untested$/);

    await daemon.stop();
    const alert = page.getByRole('alert').getByText('No contact with the daemon');
    await alert.waitFor();
    assert.match(await page.title(), /: unknown · gpuvet$/);

    await startDaemon(t, { stateDir: daemon.stateDir, args: ['--listen', new URL(daemon.url).host] });
    await headingAppears(page, /is ok$/);
    assert.equal(await alert.count(), 0);
});

test('an empty rig, and an address that leads nowhere, explain themselves', async (t) => {
    const daemon = await startDaemon(t, { env: driversEnvironment() });
    const { page, errors } = await open(t, daemon.url);
    await page.getByText('No device is being tested').waitFor();
    await page.getByText(/no OpenCL driver/).waitFor();
    const pause = ['pause', '--url', daemon.url, '--state-dir', daemon.stateDir, '--reason', '<b>training</b>'];
    assert.equal((await execute(gpuvet, pause)).status, 0);
    await page.getByText(/^The hold manual pauses all devices.*: <b>training<\/b>$/).waitFor();
    assert.deepEqual(errors, []);
    const deadEnds = { '#/runs/99': 'No such run', '#/devices/absent': 'No such device', '#/%zz': 'No such page' };
    for (const [hash, heading] of Object.entries(deadEnds)) {
        await page.goto(daemon.url + hash);
        await headingAppears(page, heading);
    }
});

test('a build without dygraphs lacks only the chart', async (t) => {
    const daemon = await startDaemon(t, { args: ['--interval', '1s'] });
    const [run] = await daemon.runsWhenAtLeast(2);
    const { page } = await open(t, daemon.url);
    await page.route('**/dygraph.*', (route) => route.fulfill({ status: 404 }));
    await page.locator('.card').getByRole('link', { name: run.device.name }).click();
    await page.getByText('This build has no charts').waitFor();
    assert.match(await page.locator('summary').innerText(), new RegExp(`pass\\s+${CHEAP_CHECK}`));
});
