/** A command tests exactly the cards that were asked for, or says which it did not. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { card, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, execute, faultLayer, gpuvet, temporaryFolder } from './support/programs.js';
import { fakeBus } from './support/sysfs.js';

const [FIRST, SECOND] = ['0000:01:00.0', '0000:02:00.0'];
const devices = [{ ...card(1), pci: FIRST }, { ...card(2), pci: SECOND }];

/**
 * @param {import('./support/programs.js').Environment} env
 * @param {...string} flags
 */
const run = (env, ...flags) => execute(gpuvet, ['run', '--check', CHEAP_CHECK, ...flags], env);

/** @param {object} old @param {object} latest */
async function compare(old, latest) {
    const files = [old, latest].map((runs) => {
        const file = path.join(temporaryFolder(), 'runs.json');
        fs.writeFileSync(file, JSON.stringify(runs));
        return file;
    });
    const { status, stdout } = await execute(gpuvet, ['compare', '--json', ...files]);
    return [status, JSON.parse(stdout).verdict];
}

test('a card is left alone as nvidia-smi spells it, and a misspelt term tests nothing', async () => {
    const layer = faultLayer({ devices });
    for (const command of ['run', 'devices']) {
        const { status, stderr } = await execute(gpuvet, [command, '--devices', 'gpu,!03:00.0'], layer.env);
        assert.equal(status, 2);
        assert.match(stderr, /'!03:00\.0' matches no device/);
    }
    assert.ok(!layer.notes().includes('built'));
    const { status, stdout } = await run(layer.env, '--json', '--devices', 'gpu, !"00000000:01:00.0"');
    const { runs, untested } = JSON.parse(stdout);
    assert.deepEqual([status, runs.length, runs[0].device.name, untested], [0, 1, 'Card 2', []]);
});

test('export and history refuse a term that matches nothing', async (t) => {
    const daemon = await startDaemon(t, faultLayer({ devices }));
    await daemon.statusWhen((status) => status.devices.length === 2);
    for (const command of ['export', 'history']) {
        const { status, stderr } = await execute(gpuvet, [command, '--url', daemon.url, '--devices', '01:00.0,typo']);
        assert.equal(status, 2);
        assert.match(stderr, /'typo' matches no device/);
    }
});

/** @type {[string, import('./support/programs.js').Plan][]} */
const untestedCards = [
    ['unlisted', { devices: devices.slice(0, 1) }],
    ['busy', { devices, faults: [{ name: 'held_elsewhere', device: 1 }] }],
];
for (const [reason, plan] of untestedCards) {
    test(`a passing card beside one that is ${reason} is no success, in any format or comparison`, async () => {
        const env = { ...faultLayer(plan).env, ...fakeBus({ pci: FIRST }, { pci: SECOND }).env };
        const [text, json, junit] = await Promise.all([run(env), run(env, '--json'), run(env, '--junit')]);
        assert.deepEqual([text.status, json.status, junit.status], [3, 3, 3]);
        assert.match(text.stdout, /^untested: .*\(0000:02:00\.0\)$/m);
        assert.match(junit.stdout, /<error message="[^"]*0000:02:00\.0[^"]*" type="untested"/);
        const saved = JSON.parse(json.stdout);
        assert.deepEqual(saved.untested.map((/** @type {any} */ each) => [each.pci, each.reason]), [[SECOND, reason]]);
        assert.deepEqual(await compare(saved, saved), [3, 'incomplete']);
    });
}

test('a comparison is incomplete if the new run lacks a check of the old one', async () => {
    const narrow = JSON.parse((await run(faultLayer({ devices: [card(1)] }).env, '--json')).stdout);
    const wide = structuredClone(narrow);
    wide.runs[0].results.push({ ...wide.runs[0].results[0], check: 'barrier.other' });
    assert.deepEqual(await compare(wide, narrow), [3, 'incomplete']);
    assert.deepEqual(await compare(narrow, wide), [0, 'no_regression']);
});
