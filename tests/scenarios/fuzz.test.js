/** Generated kernels find planted faults, reduce them, and blame the driver only for those that repeat. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { card, eventually, startDaemon } from './support/daemon.js';
import { Contract } from './support/openapi.js';
import { execute, faultLayer, gpuvet, oclgrindEnvironment, temporaryFolder } from './support/programs.js';
import { runChecks } from './support/runs.js';

const ONE_LANE = ['--profile', 'fuzz', '--seed', '1', '--jobs', '1'];

/**
 * @param {import('./support/programs.js').Plan} plan
 * @returns {import('./support/programs.js').Layer & {cache: string}}
 */
function planted(plan) {
    const cache = temporaryFolder();
    const env = { ...oclgrindEnvironment(), OCLGRIND_BUILD_OPTIONS: '-cl-opt-disable', XDG_CACHE_HOME: cache };
    return { ...faultLayer(plan, env), cache };
}

/**
 * @param {import('./support/programs.js').Plan} plan
 * @param {...string} flags
 * @returns {Promise<{status: number | null, right: number, faults: any[]}>}
 */
async function fuzz(plan, ...flags) {
    const layer = planted(plan);
    const { status, results } = await runChecks(layer.env, [], ...ONE_LANE, ...flags);
    await eventually(() => fs.readdirSync(layer.cache).length === 0);
    const summary = results.find((result) => result.variant === 'programs');
    assert.doesNotMatch(summary?.message ?? '', /died/);
    return { status, right: summary?.metrics.programs.value, faults: results.filter((result) => result !== summary) };
}

test('a sound driver passes as many kernels as were asked for', async () => {
    assert.deepEqual(await fuzz({}, '--limit', '12', '--jobs', '2'), { status: 0, right: 12, faults: [] });
});

test('wrong answers are reduced and grouped, and the reproducer shows them', async () => {
    const folder = temporaryFolder();
    const { status, faults } = await fuzz({ faults: ['xor_is_or'] }, '--limit', '2', '--report', folder);
    assert.equal(status, 1);
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature, fault.evidence.count]), [['wrong-plain', 'miscompiled', 2]]);
    const { evidence } = faults[0];
    assert.ok(evidence.repeatable && evidence.reduced && evidence.lines <= 4 && evidence.lines_before > 10);
    assert.match(evidence.case.source, / \^ /);

    const source = path.join(folder, fs.readdirSync(folder)[0], 'fuzz.generated/reproducer.c');
    const program = path.join(folder, 'reproducer');
    assert.equal((await execute('cc', [source, '-o', program, '-lOpenCL', '-lm'])).status, 0);
    assert.equal((await execute(program, [], oclgrindEnvironment())).status, 0);
    assert.match(fs.readFileSync(source, 'utf8'), / \^ /);
});

test('a crash of the compiler is reduced, and the search goes on', async () => {
    const { status, right, faults } = await fuzz({ faults: [{ name: 'crash_building', only: 'switch (' }] }, '--limit', '8');
    assert.equal(status, 1);
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature]), [['build-crash-switch', 'crash:build']]);
    assert.ok(faults[0].evidence.lines <= 6);
    assert.equal(right + faults[0].evidence.count, 8);
});

test('a hang is reduced, but on a GPU only when asked', async () => {
    const plan = { devices: [card(1)], faults: [{ name: 'hang', only: 'generated' }] };
    const spared = await fuzz(plan, '--timeout', '1s');
    assert.deepEqual(spared.faults.map((fault) => [fault.variant, fault.signature]), [['hang-unreduced', 'timeout:launch']]);
    assert.match(spared.faults[0].message, /the run ends here/);
    const reduced = await fuzz(plan, '--timeout', '500ms', '--limit', '1', '--reduce-hangs');
    assert.deepEqual(reduced.faults.map((fault) => [fault.variant, fault.evidence.lines]), [['hang-plain', 2]]);
});

test('what was found is printed when the run is stopped, and nothing is left behind', async () => {
    const layer = planted({});
    const child = spawn(gpuvet, ['run', '--devices', 'all', ...ONE_LANE], { env: layer.env, stdio: ['ignore', 'pipe', 'ignore'] });
    const output = child.stdout.toArray();
    await eventually(() => layer.notes().filter((note) => note === 'built').length > 1);
    child.kill('SIGINT');
    assert.deepEqual(await once(child, 'close'), [null, 'SIGINT']);
    assert.match((await output).join(''), /generated kernel[^]*gpuvet was stopped/);
    await eventually(() => fs.readdirSync(layer.cache).length === 0);
});

test('its flags are refused with another profile', async () => {
    for (const flags of [['--jobs', '2'], ['--limit', '2'], ['--reduce-hangs'], ['--profile', 'fuzz', '--jobs', '65']]) {
        const { status, stderr } = await execute(gpuvet, ['run', ...flags]);
        assert.equal(status, 2);
        assert.match(stderr, new RegExp(flags.findLast((flag) => flag.startsWith('--')) ?? ''));
    }
});

/**
 * Ends the scheduled fuzz run once it has a fault, by a hold that is then lifted.
 * @param {import('./support/daemon.js').Daemon} daemon
 */
async function awaitFault(daemon) {
    const shelf = path.join(daemon.stateDir, 'findings');
    await eventually(() => fs.existsSync(shelf) && fs.readdirSync(shelf).some((name) => name.endsWith('.json')), () => daemon.log);
    await daemon.command('pause', {});
}

/**
 * @param {import('node:test').TestContext} context
 * @param {import('./support/programs.js').Layer} layer
 * @param {...string} args
 * @returns {Promise<import('./support/daemon.js').Daemon>} paused, after a triggered run has found a fault
 */
async function daemonWithFault(context, layer, ...args) {
    const daemon = await startDaemon(context, { env: layer.env, args: ['--fuzz-jobs', '1', ...args] });
    await daemon.deviceWhen((device) => device.state === 'ok');
    await daemon.command('runs', { profile: 'fuzz', seed: '1' }, 202);
    await awaitFault(daemon);
    return daemon;
}

const MISCOMPILING = { name: 'xor_is_or', only: 'void generated' };

test('the daemon lists a finding, stays ok, and tries it again under each new driver', async (context) => {
    const layer = planted({ devices: [{ ...card(1), driver: '1' }], faults: [MISCOMPILING] });
    const first = await daemonWithFault(context, layer);
    const found = await first.deviceWhen((device) => device.findings.length > 0);
    const [finding] = found.findings;
    assert.deepEqual([found.state, found.incident_count, finding.id, finding.state], ['ok', 0, 'wrong-plain', 'open']);
    const contract = new Contract(first, await first.get('openapi.json'));
    for (const route of ['status', `runs/${finding.run}`, `results/${finding.result}`, `results/${finding.result}/reproducer.c`])
        await contract.ask(`/api/v1/${route}`, 200);
    await first.command('resume', {});
    await first.stop();

    for (const [driver, faults, state] of /** @type {const} */ ([['2', [MISCOMPILING], 'open'], ['3', [], 'fixed']])) {
        layer.change({ devices: [{ ...card(1), driver }], faults: [...faults] });
        const daemon = await startDaemon(context, { env: layer.env, stateDir: first.stateDir });
        const { findings } = await daemon.deviceWhen(({ findings: [own] }) => own.state === state && own.driver.endsWith(' 2'));
        assert.equal(findings[0].first_seen, finding.first_seen);
        await daemon.stop();
    }
});

test('with findings_fail a finding opens an incident', async (context) => {
    const daemon = await daemonWithFault(context, planted({ devices: [card(1)], faults: [MISCOMPILING] }), '--findings-fail', 'yes');
    const device = await daemon.deviceWhen(({ state }) => state === 'failing');
    assert.deepEqual([device.incidents[0].variant, device.findings[0].id], ['wrong-plain', 'wrong-plain']);
});

test('a scheduled run whose fault does not repeat opens an incident that blames the card', async (context) => {
    const layer = planted({ devices: [card(1)], faults: [{ name: 'flipped_bit', only: 'generated', once: true }] });
    const args = ['--fuzz-interval', '24h', '--fuzz-jobs', '1'];
    const first = await startDaemon(context, { env: layer.env, args });
    await awaitFault(first);
    await first.command('resume', {});
    await first.stop();
    const daemon = await startDaemon(context, { env: layer.env, stateDir: first.stateDir });
    const device = await daemon.deviceWhen(({ incidents }) => incidents[0]?.cause);
    assert.equal(device.state, 'failing');
    assert.match(device.incidents[0].variant, /^once-[0-9a-f]{16}$/);
    assert.equal(device.incidents[0].cause.kind, 'card');
    assert.deepEqual(device.findings.filter((/** @type {any} */ each) => each.id.startsWith('once-')), []);
});
