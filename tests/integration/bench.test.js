/** `bench/run fuzz` reports what a run found. The rate is left alone, since it follows the machine. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { card, eventually } from '../scenarios/support/daemon.js';
import { planted } from '../scenarios/support/fuzzing.js';
import { execute, gpuvet, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';

const bench = path.join(sourceDir, 'bench/run');

const SUMMARY = { variant: 'programs', outcome: 'pass', wall_ns: 1e9, metrics: { programs: { value: 9 }, rate: { value: 9 } } };

/** @typedef {{status: number | null, stdout: string, kept: string}} Measured */

/**
 * @param {string} beforeRun shell text, for when gpuvet is asked to run
 * @param {import('../scenarios/support/programs.js').Fault[]} faults
 * @param {Record<string, string>} variables for that text
 * @returns {Promise<Measured>}
 */
async function measureWrapped(beforeRun, faults, variables) {
    const folder = temporaryFolder();
    const [wrapper, kept] = [path.join(folder, 'gpuvet'), path.join(folder, 'kept results')];
    fs.writeFileSync(wrapper, `#!/bin/sh\n[ "$1" != run ] || ${beforeRun}\nexec "$REAL_GPUVET" "$@"\n`, { mode: 0o755 });
    const { env } = planted({ devices: [{ ...card(1), type: 'cpu' }], faults });
    const flags = ['--gpuvet', wrapper, '--devices', 'cpu', '--keep', kept, 'fuzz'];
    return { ...(await execute(bench, flags, { ...env, ...variables, REAL_GPUVET: gpuvet })), kept };
}

/**
 * Runs the measure with a gpuvet that ends after some kernels, and not after some time.
 * @param {import('../scenarios/support/programs.js').Fault} fault
 * @param {number} kernels
 * @returns {Promise<Measured>}
 */
function measure(fault, kernels) {
    return measureWrapped(`set -- "$@" --limit ${kernels}`, [fault], {});
}

/**
 * Runs the measure on results that no planted fault gives.
 * @param {object[]} results
 * @returns {Promise<Measured>}
 */
function measureResults(results) {
    return measureWrapped('exec printenv RUNS', [], { RUNS: JSON.stringify({ runs: [{ counts: { busy: 0 }, results }] }) });
}

test('a fault that does not repeat is a missed target, and no finding', async () => {
    const { status, stdout, kept } = await measure({ name: 'store_before_start', only: 'generated', once: true }, 3);
    assert.equal(status, 1);
    assert.match(stdout, /kernels that were right \| 2 kernels \|/);
    assert.match(stdout, /: findings \| 0 findings \|/);
    assert.match(stdout, /did not repeat \| 1 faults \| - \| at most 0 faults \| missed \|/);
    assert.match(stdout, /^- `once-/m);
    assert.equal(JSON.parse(fs.readFileSync(path.join(kept, 'fuzz.json'), 'utf8')).runs[0].counts.fail, 1);
});

test('findings are counted and measured, and miss no target', async () => {
    const { status, stdout } = await measure({ name: 'crash_building', only: 'switch (' }, 8);
    assert.equal(status, 0);
    assert.match(stdout, /: findings \| 1 findings \|/);
    assert.match(stdout, /wrong answers among them \| 0 findings \|/);
    assert.match(stdout, /unreduced among them \| 0 findings \|/);
    assert.match(stdout, /length of the findings \| [3-6] lines \|/);
    assert.match(stdout, /under 25 lines \| 100 % \| - \| at least 90 % \| met \|/);
});

test('a long finding misses its target, and a driver\'s words stay text', async () => {
    const wrong = { outcome: 'fail', variant: 'wrong-unreduced', message: '`<img>\t*a*' };
    const { status, stdout } = await measureResults([SUMMARY, { ...wrong, evidence: { repeatable: true, lines: 25 } }]);
    assert.equal(status, 1);
    assert.match(stdout, /wrong answers among them \| 1 findings \|/);
    assert.match(stdout, /unreduced among them \| 1 findings \|/);
    assert.match(stdout, /under 25 lines \| 0 % \| - \| at least 90 % \| missed \|/);
    assert.match(stdout, /^- `wrong-unreduced: {2}<img> \*a\*`$/m);
});

test('a run that lost a process or a figure does not count', async () => {
    assert.equal((await measureResults([SUMMARY])).status, 0);
    const spoilt = [
        [{ ...SUMMARY, evidence: { processes_lost: 1 } }],
        [{ ...SUMMARY, metrics: { programs: { value: 9 } } }],
        [SUMMARY, { outcome: 'crash', check: 'fuzz.generated', message: 'the worker died' }],
    ];
    for (const results of spoilt) {
        const { status, stdout } = await measureResults(results);
        assert.equal(status, 1);
        assert.match(stdout, /\| fuzz \| no figure/);
    }
});

test('a run with no right kernel gives no figure, and its findings are kept', async () => {
    const { status, stdout, kept } = await measure({ name: 'store_before_start', only: 'generated' }, 1);
    assert.equal(status, 1);
    assert.match(stdout, /\| fuzz \| no figure/);
    assert.equal(fs.readdirSync(kept, { recursive: true }).filter((file) => String(file).endsWith('reproducer.c')).length, 1);
});

test('stopping the measure stops its run', async () => {
    const { env, notes } = planted({ devices: [card(1)] });
    const child = spawn(bench, ['--gpuvet', gpuvet, 'fuzz'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
    // The run inherits the pipe, so it closes only when the run has ended too.
    let isClosed = false;
    child.stderr.resume().on('close', () => (isClosed = true));
    await eventually(() => notes().includes('built'));
    child.kill('SIGTERM');
    await eventually(() => isClosed);
});
