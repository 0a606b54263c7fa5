/** Under Oclgrind no kernel races, leaves its buffers or parts ways at a barrier. Its values are no oracle. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { CHEAP_CHECK, faultLayer, oclgrindEnvironment, temporaryFolder } from '../scenarios/support/programs.js';
import { runChecks } from '../scenarios/support/runs.js';

const oclgrind = {
    ...oclgrindEnvironment(),
    OCLGRIND_DATA_RACES: '1',
    OCLGRIND_UNIFORM_WRITES: '1',
};

/**
 * @param {import('../scenarios/support/programs.js').Environment} env
 * @param {string[]} checks
 * @param {...string} flags
 * @returns {Promise<{results: import('../scenarios/support/runs.js').Result[], complaints: string[]}>}
 */
async function examine(env, checks, ...flags) {
    // Each new worker would empty a plain file. Our own descriptor keeps the pipe open between them.
    const pipe = path.join(temporaryFolder(), 'log');
    execFileSync('mkfifo', [pipe]);
    const keeper = fs.openSync(pipe, 'r+');
    const reader = spawn('cat', [], { stdio: [fs.openSync(pipe, 'r'), 'pipe', 'inherit'] });
    let log = '';
    reader.stdout?.setEncoding('utf8').on('data', (text) => (log += text));
    const { results } = await runChecks({ ...env, OCLGRIND_LOG: pipe }, checks, '--seed', '1', ...flags);
    fs.closeSync(keeper);
    await once(reader, 'close');
    return { results, complaints: log.split(/\n\n(?=\S)/).filter((entry) => entry.trim()) };
}

/** Oclgrind gives up on some of what its own optimiser makes. Those kernels also run with the optimiser off. */
const LIMITATION =
    /OCLGRIND FATAL ERROR.*\n(Unsupported instruction|Undefined external|.*unreachable.*\n\tKernel: switch_between)/;

/**
 * @param {Awaited<ReturnType<typeof examine>>} examined
 * @param {number} leastPasses
 */
function assertClean({ results, complaints }, leastPasses) {
    assert.deepEqual(complaints.filter((complaint) => !LIMITATION.test(complaint)).slice(0, 3), []);
    const cutShort = results.filter((result) => ['crash', 'timeout'].includes(result.outcome));
    assert.deepEqual(cutShort, []);
    const faults = results.flatMap((result) => result.evidence.faults ?? []);
    assert.deepEqual(faults.filter((fault) => fault.signature.startsWith('error:clBuildProgram')), []);
    assert.deepEqual(faults.filter((fault) => fault.variant === 'unoptimised'), []);
    assert.ok(results.filter((result) => result.outcome === 'pass').length >= leastPasses);
}

test('Oclgrind sees a dropped barrier and a store out of bounds', async () => {
    const racing = await examine(faultLayer({ faults: ['dropped_barrier'] }, oclgrind).env, [CHEAP_CHECK]);
    assert.match(racing.complaints.join(), /data race/);
    const straying = await examine(faultLayer({ faults: ['ignored_bounds'] }, oclgrind).env, ['barrier.private_values']);
    assert.match(straying.complaints.join(), /Invalid (read|write)/);
});

test('the kernels of quick are clean', async () => {
    // The checks of many groups only launch the kernel of indexing.ids again, for a minute.
    const checks = ['indexing.[!m]*', 'offset.[!m]*', 'arithmetic', 'memory', 'throughput'];
    assertClean(await examine(oclgrind, checks, '--timeout', '5m'), 28);
});

test('the kernels in which items share memory are clean in all their variants', async () => {
    const checks = ['barrier', 'compiler', 'collective', 'memory.async_copy', 'memory.vector_access'];
    assertClean(await examine(oclgrind, checks, '--profile', 'deep'), 45);
});

test('the kernels of images and of the runtime are clean in all their variants', async () => {
    // Oclgrind cannot link, and its clFlush waits for commands that a user event holds back.
    const checks = ['image', 'runtime.sub_buffers', 'runtime.printf', 'runtime.struct_arguments', 'indexing.dimension_loops'];
    assertClean(await examine(oclgrind, checks, '--profile', 'deep'), 11);
});

test('the kernels that compare compute units are clean', async () => {
    assertClean(await examine(faultLayer({ devices: [{ computeUnits: 2 }] }, oclgrind).env, ['unit']), 10);
});

test('the kernels that only deep and soak have are clean', async () => {
    assertClean(await examine(oclgrind, ['arithmetic.all_floats_fabs'], '--profile', 'deep'), 1);
    assertClean(await examine(oclgrind, [], '--profile', 'soak', '--duration', '1s'), 1);
});

/** Oclgrind gives LONG_MIN for mad_sat(-5L, 1L, 1L), which is -4. */
const OWN_MISTAKE = /^wrong-mad_sat: .*\n[^]*mad_sat\(.*\dL/;

test('generated kernels are clean', async (t) => {
    // So it sees every access that was written, and nothing of its own optimiser's that it cannot run.
    const unoptimised = { ...oclgrind, OCLGRIND_BUILD_OPTIONS: '-cl-opt-disable' };
    const count = process.env.GPUVET_GENERATED_KERNELS ?? '100';
    const flags = ['--profile', 'fuzz', '--limit', count, '--duration', '2h', '--timeout', '1m', '--reduce-hangs'];
    const { results, complaints } = await examine(unoptimised, [], ...flags);
    assert.deepEqual(complaints.slice(0, 3), []);
    const faults = results.filter((result) => result.outcome !== 'pass');
    const described = faults.map((fault) => `${fault.variant}: ${fault.message}\n${fault.evidence.case?.source}`);
    assert.deepEqual(described.filter((description) => !OWN_MISTAKE.test(description)), []);
    const wrong = faults.reduce((sum, fault) => sum + fault.evidence.count, 0);
    t.diagnostic(`${wrong} of ${count} met Oclgrind's mistake`);
    assert.equal(results[0].metrics.programs.value + wrong, Number(count));
});
