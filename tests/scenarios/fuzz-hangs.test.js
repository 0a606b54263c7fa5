/** Generated kernels that hang, and runs of them that are stopped. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import test from 'node:test';
import { card, eventually } from './support/daemon.js';
import { fuzz, ONE_JOB, planted } from './support/fuzzing.js';
import { execute, gpuvet } from './support/programs.js';

test('one timeout in the last try of a reduced kernel does not turn a wrong answer into a hang', async () => {
    // A wrong operator could make a kernel read past its input, and then two reductions need not take the same steps.
    const wrong = { name: 'store_before_start', only: 'generated' };
    const rehearsal = await fuzz({ faults: [wrong] }, '--limit', '1');
    const builds = rehearsal.notes.filter((note) => note === 'built').length;
    const plan = { faults: [wrong, { name: 'hang_building', after: builds - 1, once: true }] };
    const { faults, notes } = await fuzz(plan, '--limit', '1', '--timeout', '2s');
    assert.ok(notes.includes('hang_building'));
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature, fault.evidence.reduced]), [['wrong-plain', 'miscompiled', true]]);
});

const HANGING = { devices: [{ ...card(1), memory: 2 ** 32 }], faults: [{ name: 'hang', only: 'generated' }] };

test('a kernel that hangs a GPU is tried once more, by one process, and the run ends', async () => {
    const { faults, notes } = await fuzz(HANGING, '--timeout', '2s', '--jobs', '2');
    const [hang, ...others] = faults.filter((fault) => fault.outcome !== 'skip');
    assert.deepEqual([hang.variant, hang.signature, hang.evidence.count, others], ['hang-unreduced', 'timeout:launch', 1, []]);
    assert.match(hang.message, /the run ends here/);
    assert.equal(notes.filter((note) => note === 'hang').length, faults.length + 1);
});

test('once a step of a reduction has hung a GPU, no other is launched', async () => {
    const plan = { ...HANGING, faults: ['xor_is_or', { name: 'hang', only: 'generated_' }] };
    const { faults: [fault, ...others], notes } = await fuzz(plan, '--timeout', '2s', '--limit', '1');
    assert.deepEqual([fault.variant, fault.evidence.lines, others], ['wrong-unreduced', fault.evidence.lines_before, []]);
    assert.match(fault.message, /the run ends here/);
    assert.deepEqual(notes.slice(notes.indexOf('hang')), ['hang']);
});

test('a hang is reduced on a GPU when that is asked for', async () => {
    const { faults } = await fuzz(HANGING, '--timeout', '1s', '--limit', '1', '--reduce-hangs');
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.evidence.lines]), [['hang-plain', 2]]);
});

test('what was found is printed when the run is stopped, and nothing is left behind', async () => {
    const layer = planted({});
    const child = spawn(gpuvet, ['run', '--devices', 'all', ...ONE_JOB], { env: layer.env, stdio: ['ignore', 'pipe', 'ignore'] });
    const output = child.stdout.toArray();
    await eventually(() => layer.notes().filter((note) => note === 'built').length > 3);
    // What a driver drops in its working folder goes with the cache.
    const { stdout: folders } = await execute('sh', ['-c', 'readlink /proc/[0-9]*/cwd']);
    child.kill('SIGINT');
    assert.ok(folders.includes(`${fs.realpathSync(layer.cache)}/gpuvet-fuzz-`));
    assert.deepEqual(await once(child, 'close'), [null, 'SIGINT']);
    assert.match((await output).join(''), /generated kernel[^]*gpuvet was stopped/);
    await eventually(() => fs.readdirSync(layer.cache).length === 0);
});

test('a fault that is being reduced when the run is stopped is kept whole', async () => {
    const layer = planted(HANGING);
    const args = ['run', '--devices', 'all', '--json', ...ONE_JOB, '--timeout', '2s', '--reduce-hangs'];
    const child = spawn(gpuvet, args, { env: layer.env, stdio: ['ignore', 'pipe', 'ignore'] });
    const output = child.stdout.toArray();
    // The first shows it, the second confirms it, and the third is a step of its reduction.
    await eventually(() => layer.notes().filter((note) => note === 'hang').length >= 3);
    child.kill('SIGINT');
    /** @type {import('./support/runs.js').Result[]} */
    const results = JSON.parse((await output).join('')).runs[0].results;
    const [fault, ...others] = results.filter((result) => result.outcome === 'timeout');
    assert.deepEqual([fault?.variant, others], ['hang-unreduced', []]);
    const { repeatable, reduced, lines, lines_before: linesBefore, count } = fault.evidence;
    assert.deepEqual([repeatable, reduced, lines, count], [true, false, linesBefore, 1]);
    assert.match(fault.evidence.case.source, /kernel void generated/);
});

test('a fault that is not yet confirmed when the run is stopped keeps its kernel', async () => {
    const layer = planted({ faults: [{ name: 'crash', only: 'generated', once: true }, { name: 'hang_opening', after: 1 }] });
    const child = spawn(gpuvet, ['run', '--devices', 'all', '--json', ...ONE_JOB], { env: layer.env, stdio: ['ignore', 'pipe', 'ignore'] });
    const output = child.stdout.toArray();
    await eventually(() => layer.notes().includes('hang_opening'));
    child.kill('SIGINT');
    /** @type {import('./support/runs.js').Result[]} */
    const results = JSON.parse((await output).join('')).runs[0].results;
    const fault = results.find((result) => result.variant === 'unconfirmed');
    assert.match(`${fault?.outcome}: ${fault?.message}`, /^skip: .*SIGSEGV.*stopped before it was tried again/);
    assert.match(fault?.evidence.case.source, /kernel void generated/);
});
