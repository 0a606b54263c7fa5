/** The dashboard in Chromium, against the real daemon: from the overview to a fault's evidence, and what a reader can do. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { card, startDaemon } from '../scenarios/support/daemon.js';
import { CHEAP_CHECK, driversEnvironment, execute, faultLayer } from '../scenarios/support/programs.js';
import { OTHER_CHEAP_CHECK, temporaryFolder } from '../scenarios/support/programs.js';
import { behindPrefix } from '../scenarios/support/relays.js';
import { withDefects } from '../scenarios/support/runs.js';
import {
    act,
    assertSound,
    headingAppears,
    launchBrowser,
    openPage,
    PHONE,
    tokenOf,
    violations,
} from './support/browser.js';

/** @type {import('playwright-core').Browser} */
let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/** @param {import('playwright-core').Page} page @param {string} name of the link @returns {Promise<string>} the file */
async function download(page, name) {
    const started = page.waitForEvent('download');
    await page.getByRole('link', { name, exact: true }).first().click();
    const file = path.join(temporaryFolder(), (await started).suggestedFilename());
    await (await started).saveAs(file);
    return file;
}

/** @param {string} source @returns {Promise<string>} the program */
async function build(source) {
    const built = await execute('cc', [source, '-o', `${source}.out`, '-lOpenCL', '-lm']);
    assert.equal(built.status, 0, built.stderr);
    return `${source}.out`;
}

test('behind a path prefix, a planted fault leads from the overview to its evidence and downloads', async (t) => {
    const twins = [card(1), card(2)].map((device) => ({ ...device, name: 'Twin' }));
    const layer = faultLayer({ devices: twins, faults: [{ name: 'flipped_bit', device: 1 }] });
    const daemon = await startDaemon(t, { env: layer.env });
    const { page, errors } = await openPage(t, browser, await behindPrefix(t, daemon.url));
    const { host, devices } = await daemon.statusWhen((rig) => rig.devices[0]?.incidents[0]?.cause);
    await headingAppears(page, `${host} is failing`);
    assert.equal(await page.title(), `${host}: failing · gpuvet`);
    const incident = page.getByRole('link', { name: new RegExp(`^${CHEAP_CHECK} gave wrong answers.*Cause: card`) });
    await incident.waitFor();
    assert.deepEqual(await page.locator('.identity :first-child').allInnerTexts(), [card(2).pci, card(1).pci]);
    assert.deepEqual(await page.locator('.tile').evaluateAll((tiles) => tiles.map((tile) => tile.ariaLabel)), [
        'barrier: 1 fault',
        'barrier: 1 passed',
    ]);
    await assertSound(page);

    await page.locator('.card h3 a').first().click();
    const unlike = page.locator('.siblings').getByRole('row', { name: /^barrier/ });
    await unlike.getByRole('link', { name: 'barrier: 1 fault' }).waitFor();
    await page.goBack();

    await incident.click();
    await headingAppears(page, `Incident 1: ${CHEAP_CHECK} gave wrong answers`);
    await page.getByText(devices[0].incidents[0].cause.reason).waitFor();
    const step = page.getByRole('group', { name: 'What to do' });
    assert.deepEqual((await step.innerText()).split(/\n+/).slice(0, 3), ['Replace', devices[0].advice, devices[0].command]);
    await page.getByText(devices[0].incidents[0].accept_obstacle).waitFor();
    assert.equal(await page.getByRole('button', { name: 'Accept' }).count(), 0);
    assert.match(fs.readFileSync(await download(page, "Card's report"), 'utf8'), /^# Test record of Twin/);
    assert.match(fs.readFileSync(await download(page, 'report.md'), 'utf8'), /^\*\*card\*\*: /m);
    await assertSound(page);

    await page.getByRole('link', { name: 'All the evidence' }).click();
    await headingAppears(page, new RegExp(`^${CHEAP_CHECK} gave wrong answers`));
    const result = await daemon.get(`results/${(await daemon.get('incidents/1')).faults[0].result}`);
    assert.equal(new URL(page.url()).hash, `#/results/${result.id}`);
    await page.reload();
    await page.getByText(result.description).waitFor();
    await page.getByText(result.replay, { exact: true }).waitFor();
    assert.ok((await page.title()).includes(host));
    const { mismatches, map, case: smallest } = result.evidence;
    const [expected, actual] = [mismatches[0].expected, mismatches[0].actual].map(BigInt);
    const first = page.locator('.mismatch').first();
    assert.deepEqual((await first.locator('dd code').allInnerTexts()).map(BigInt), [expected, actual]);
    const markedBits = await first
        .locator('.bits > span > span:nth-child(2)')
        .evaluateAll((bytes) =>
            bytes.flatMap((byte) =>
                [...byte.childNodes].map((part) =>
                    (part.nodeName === 'MARK' ? '1' : '0').repeat(part.textContent.length),
                ),
            ),
        );
    assert.equal(BigInt(`0b${markedBits.join('')}`), expected ^ actual);
    const struck = map.counts.findIndex(Boolean);
    const box = await page.locator('.error-map .wrong').evaluate((mark) => [mark.getBBox().x, mark.getBBox().y]);
    assert.deepEqual(box.map(Math.floor), [struck % map.columns, Math.floor(struck / map.columns)]);
    const scale = (await page.locator('.error-map .across span').allInnerTexts()).map((end) => end.replaceAll(',', ''));
    assert.deepEqual(scale, ['0', 'work-item x →', map.extent[0]]);
    assert.equal(await page.locator('.source').textContent(), smallest.source.trimEnd());
    await assertSound(page);

    assert.ok(fs.readFileSync(await download(page, 'report.md'), 'utf8').includes(card(2).uuid));
    const anonymous = fs.readFileSync(await download(page, 'report.md without host name and serial number'), 'utf8');
    assert.ok(anonymous.includes(CHEAP_CHECK) && !anonymous.includes(card(2).uuid));
    const program = await build(await download(page, 'reproducer.c'));
    assert.equal((await execute(program, [], layer.env)).status, 1);
    layer.change({ devices: twins });
    assert.equal((await execute(program, [], layer.env)).status, 0);

    await act(page, 'Replay', { Token: tokenOf(daemon) });
    const replay = page.getByRole('group', { name: 'Replays' }).getByRole('row', { name: /^Result \d+ pass Twin/ });
    await replay.waitFor();
    await page.getByRole('link', { name: 'Incident 1', exact: true }).click();
    await headingAppears(page, /^Incident 1/);
    await replay.waitFor();
    await page.getByRole('link', { name: 'Runs', exact: true }).click();
    await page.getByRole('row', { name: new RegExp(`pass Twin ${card(2).pci} quick, replay`) }).waitFor();
    await page.getByLabel('Outcome').selectOption('fail');
    await page.getByRole('row', { name: /replay/ }).waitFor({ state: 'detached' });
    const exported = fs.readFileSync(await download(page, 'CSV'), 'utf8');
    assert.ok(exported.includes(',fail,') && !exported.includes(',pass,'), exported);
    await assertSound(page);

    await page.goto(`${page.url().split('#')[0]}#/incidents/1`);
    await act(page, 'Clear', { 'What was done': '<b>Reseated</b>' });
    await page.getByText('<b>Reseated</b>').waitFor();
    assert.equal((await daemon.get('incidents/1')).closed.note, '<b>Reseated</b>');
    assert.deepEqual(errors, []);
});

test('on a dark phone, a hostile name, build log and note show as text, and the reproducer builds', async (t) => {
    const name = `<img src=x onerror="alert(1)"> */ & '${'W'.repeat(60)}`;
    const devices = [{ ...card(1), name: Buffer.from(`${name}\xff`, 'latin1') }];
    const faults = [
        { name: 'hostile_log', only: 'local_exchange' },
        { name: 'refused_launch', only: 'print_products' },
    ];
    const args = withDefects(
        `[no-printf]\ndriver = Portable*\ncheck = ${OTHER_CHEAP_CHECK}\n` +
            'signature = error:clEnqueueNDRangeKernel:-5\nnote = <b>Do without.</b>\n',
    );
    const checks = [OTHER_CHEAP_CHECK, CHEAP_CHECK, 'collective.any'];
    const daemon = await startDaemon(t, { env: faultLayer({ devices, faults }).env, args, checks });
    const { page, errors } = await openPage(t, browser, daemon.url, { viewport: PHONE, colorScheme: 'dark' });
    const assertTame = async () => {
        await assertSound(page);
        assert.equal(await page.locator('main img, main b').count(), 0);
    };
    await headingAppears(page, /is failing$/);
    assert.deepEqual(await page.locator('.card h3').allInnerTexts(), [`${name}\ufffd`]);
    // Neither a known defect nor a skip looks like a pass, even without colour.
    const tiles = ['arithmetic: 1 known defect', 'collective: 1 skipped', 'barrier: 1 fault'];
    const signs = [];
    for (const tile of tiles)
        signs.push(await page.getByRole('link', { name: tile }).locator('path').getAttribute('d'));
    assert.equal(new Set([...signs, await page.locator('.legend .good path').getAttribute('d')]).size, 4);
    await assertTame();

    await page.getByRole('link', { name: /^Incidents/ }).click();
    const row = page.getByRole('row', { name: /met a driver error .*(ago|now) ?, on <img/ });
    await row.waitFor();
    await assertTame();
    await row.locator('.narrow a').click();
    await headingAppears(page, `${name}\ufffd is failing`);
    assert.ok((await page.title()).startsWith(`${name}\ufffd`));
    await assertTame();

    await page.locator('.last-run a').click();
    await headingAppears(page, /^Run \d+: error$/);
    await page.getByRole('row', { name: /^known.*<b>Do without\.<\/b>/ }).waitFor();
    await assertTame();
    await page.getByRole('link', { name: '1 fault' }).click();
    await page.getByRole('row', { name: /^known/ }).waitFor({ state: 'detached' });

    await page.getByRole('link', { name: CHEAP_CHECK }).click();
    await headingAppears(page, `${CHEAP_CHECK} met a driver error`);
    const log = await page.getByRole('group', { name: 'Build log' }).innerText();
    assert.match(log, /<img src=x>'\ufffd.*\*\/ <b>"planted"<\/b>/);
    await assertTame();
    await build(await download(page, 'reproducer.c'));
    assert.deepEqual(errors, []);
});

test('changes need the token, and then pause, resume, accept, run and forget', async (t) => {
    const layer = faultLayer({ devices: [card(1)], faults: ['optimiser_bug'] });
    const daemon = await startDaemon(t, { env: layer.env });
    const { id } = await daemon.deviceWhen((device) => device.incidents[0]?.cause);
    const { page, errors } = await openPage(t, browser, `${daemon.url}#/devices/${id}`);

    await page.getByRole('button', { name: 'Pause' }).press('Enter');
    await page.getByLabel('Reason').fill('<i>training</i>');
    await page.getByLabel('Token', { exact: true }).fill('not-the-token-at-all');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('The daemon does not take that token.').waitFor();
    assert.deepEqual((await daemon.get('status')).holds, []);
    assert.deepEqual(await violations(page), []);
    await page.keyboard.type(` ${tokenOf(daemon)} `);
    await page.getByLabel('For how long').fill('soon');
    await page.keyboard.press('Enter');
    await page
        .getByRole('alert')
        .getByText(/^The daemon refused: .*soon/)
        .waitFor();
    await page.getByLabel('For how long').fill('2h');
    await page.keyboard.press('Enter');
    await page.getByText(/^The hold manual\..* ends in .*: <i>training<\/i>$/).waitFor();
    assert.deepEqual(
        (await daemon.get('status')).holds.map((hold) => hold.devices),
        [id],
    );
    assert.deepEqual(
        errors.splice(0).map((error) => /\d{3}/.exec(error)?.[0]),
        ['401', '400'],
    );

    // The token outlives a reload, but is nowhere on the page or in its address.
    await page.reload();
    await act(page, 'Resume');
    assert.deepEqual((await daemon.get('status')).holds, []);
    assert.ok(!`${page.url()} ${await page.content()}`.includes(tokenOf(daemon)));
    const note = 'See #12;  our jobs are built <b>without</b> the optimiser';
    await act(page, 'Accept', { Note: note });
    assert.equal((await daemon.get('incidents/1')).closed.how, 'known');

    await page.getByRole('button', { name: 'Forget token' }).click();
    await act(page, 'Run now', { Token: tokenOf(daemon) });
    await page.getByRole('row', { name: /known.*quick, trigger/ }).waitFor();

    await page.getByRole('link', { name: 'Accepted' }).click();
    assert.ok((await page.locator('.as-typed').innerText()).endsWith(note));
    await assertSound(page);
    await act(page, 'Undo');
    await page.getByText('Nothing has been accepted').waitFor();
    await page.goBack();
    assert.deepEqual(errors, []);

    await daemon.stop();
    const args = ['--listen', new URL(daemon.url).host];
    await startDaemon(t, { env: driversEnvironment(), stateDir: daemon.stateDir, args });
    await headingAppears(page, 'Card 1 is missing');
    await act(page, 'Forget');
    await headingAppears(page, 'No such device');
});

test("a driver's bug on two cards is one incident with its symptoms, and lost records wait for a person", async (t) => {
    const twins = [card(1), card(2)].map((device) => ({ ...device, name: 'Twin' }));
    const { env } = faultLayer({ devices: twins, faults: ['optimiser_bug'] });
    const checks = [CHEAP_CHECK, 'offset.one_dimension'];
    const daemon = await startDaemon(t, { env, checks });
    await daemon.statusWhen(
        ({ devices }) =>
            devices.length === 2 &&
            devices.every(({ action, incidents }) => action === 'report_driver_bug' && incidents.length === 1),
    );
    const { page, errors } = await openPage(t, browser, daemon.url);
    await page.getByRole('link', { name: 'Incidents 1 open' }).waitFor();
    assert.match(await page.getByRole('group', { name: 'What to do' }).innerText(), /^Report driver bug\n/);
    await page.locator('.banner').getByRole('link').click();
    const symptoms = page.getByRole('group', { name: 'Symptoms' });
    for (const check of checks) await symptoms.getByRole('row', { name: new RegExp(`^${check}.* 2 devices`) }).waitFor();
    await assertSound(page);
    assert.deepEqual(errors, []);

    await daemon.stop();
    fs.writeFileSync(path.join(daemon.stateDir, 'gpuvet.db'), 'no database'.repeat(1000));
    const again = await startDaemon(t, { env, checks, stateDir: daemon.stateDir });
    await page.goto(again.url);
    await page.getByText(/^Records were lost/).waitFor();
    await act(page, 'Acknowledge', { Token: tokenOf(again) });
    await page.getByText(/^Records were lost/).waitFor({ state: 'detached' });
});

test('a run in progress shows, as does the loss of the daemon and its return', async (t) => {
    const layer = faultLayer({ faults: [{ name: 'hang', only: 'local_exchange' }] });
    const checks = [OTHER_CHEAP_CHECK, CHEAP_CHECK];
    const daemon = await startDaemon(t, { env: layer.env, checks, args: ['--timeout', '1h'] });
    const { page } = await openPage(t, browser, daemon.url);
    await page.getByText(`1 of 2: ${CHEAP_CHECK}`).waitFor();
    await page.getByText('a quick run').waitFor();
    await headingAppears(page, /is untested$/);

    await daemon.stop();
    const alert = page.getByRole('alert').getByText('No contact with the daemon');
    await alert.waitFor();
    assert.match(await page.title(), /: unknown · gpuvet$/);
    assert.equal(await page.getByRole('heading', { name: /is untested$/ }).count(), 0);
    await assertSound(page);

    await startDaemon(t, { stateDir: daemon.stateDir, args: ['--listen', new URL(daemon.url).host] });
    await headingAppears(page, /is ok$/);
    assert.equal(await alert.count(), 0);
});

test('an empty rig, and an address that leads nowhere, explain themselves', async (t) => {
    const daemon = await startDaemon(t, { env: driversEnvironment() });
    const { page, errors } = await openPage(t, browser, daemon.url, { colorScheme: 'light' });
    await page.getByText('No device is being tested').waitFor();
    await page.getByText(/no OpenCL driver/).waitFor();
    const empty = {
        Incidents: 'No incidents',
        Accepted: 'Nothing has been accepted',
        Runs: 'No such runs',
        Qualify: 'No qualifications yet',
        Siblings: 'No two devices are of one model',
        'Driver changes': 'No driver change yet',
    };
    for (const [name, words] of Object.entries(empty)) {
        await page.getByRole('link', { name, exact: true }).click();
        await page.getByText(words).waitFor();
    }
    await page.getByRole('button', { name: 'Switch to the dark theme' }).click();
    await page.reload();
    await page.locator('html[data-theme=dark]').waitFor();
    assert.deepEqual(errors, []);

    const deadEnds = {
        '#/runs/99': 'No such run',
        '#/results/99': 'No such result',
        '#/incidents/99': 'No such incident',
        '#/qualifications/99': 'No such qualification',
        '#/devices/absent': 'No such device',
        '#/devices/%zz': 'No such page',
    };
    for (const [hash, heading] of Object.entries(deadEnds)) {
        await page.goto(daemon.url + hash);
        await headingAppears(page, heading);
    }

    // Were markup ever to slip through, the policy would stop its script.
    const blocked = page.waitForEvent('console', (message) => /Content Security Policy/.test(message.text()));
    await page
        .locator('main')
        .evaluate((main) => (main.innerHTML = '<img src="/healthz" onerror="window.ran = true">'));
    await blocked;
    assert.equal(await page.evaluate('window.ran'), undefined);
});
