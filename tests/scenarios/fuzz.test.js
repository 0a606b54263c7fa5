/** Generated kernels find planted faults, and reduce them. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { buildReproducer, fuzz, planted } from './support/fuzzing.js';
import { execute, gpuvet, oclgrindEnvironment, temporaryFolder } from './support/programs.js';
import { runChecks } from './support/runs.js';

test('a sound driver passes as many kernels as were asked for', async () => {
    const { status, right, faults } = await fuzz({}, '--limit', '12', '--jobs', '2');
    assert.deepEqual([status, right, faults], [0, 12, []]);
});

test('wrong answers are reduced and grouped, and the reproducer shows them', async () => {
    const folder = temporaryFolder();
    const { status, faults } = await fuzz({ faults: ['xor_is_or'] }, '--limit', '2', '--report', folder);
    assert.equal(status, 1);
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature, fault.evidence.count]), [['wrong-plain', 'miscompiled', 2]]);
    const { evidence } = faults[0];
    assert.ok(evidence.repeatable && evidence.reduced && evidence.lines <= 4 && evidence.lines_before > 10);
    assert.match(evidence.case.source, / \^ /);

    const program = await buildReproducer(folder);
    assert.equal((await execute(program, [], oclgrindEnvironment())).status, 0);
    assert.match(fs.readFileSync(`${program}.c`, 'utf8'), / \^ /);

    const file = path.join(path.dirname(program), `fuzz.generated-wrong-plain-${BigInt(evidence.case_hash).toString(16).slice(0, 6)}.cl`);
    assert.equal((await runChecks(planted({ faults: ['xor_is_or'] }).env, [], file)).results[0].outcome, 'fail');
    assert.equal((await runChecks(oclgrindEnvironment(), [], file)).status, 0);
});

test('a reduction that goes astray among other kernels ends in one that fails alone', async () => {
    // Only kernels that share a program have a number in their names.
    const plan = { faults: ['xor_is_or', { name: 'store_before_start', only: 'generated_' }] };
    const { faults, notes } = await fuzz(plan, '--limit', '1');
    assert.ok(notes.includes('store_before_start'));
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.evidence.reduced]), [['wrong-plain', true]]);
    assert.ok(faults[0].evidence.lines <= 4);
    assert.match(faults[0].evidence.case.source, / \^ /);
});

test('a crash of the compiler is reduced, and the search goes on', async () => {
    const { status, right, faults } = await fuzz({ faults: [{ name: 'crash_building', only: 'switch (' }] }, '--limit', '8');
    assert.equal(status, 1);
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature]), [['build-crash-switch', 'crash:build']]);
    assert.ok(faults[0].evidence.lines <= 6);
    assert.equal(right + faults[0].evidence.count, 8);
});

test('one bug is one finding, whatever else its reduced kernels keep', async () => {
    const { faults } = await fuzz({ faults: [{ name: 'crash_building', only: '.s' }] }, '--limit', '40');
    assert.deepEqual(
        faults.map((fault) => [fault.variant, fault.evidence.joined]),
        [['build-crash-vector', ['build-crash-atomic-vector']]],
    );
});

test('its flags are refused with another profile', async () => {
    for (const flags of [['--jobs', '2'], ['--limit', '2'], ['--reduce-hangs'], ['--profile', 'fuzz', '--jobs', '65']]) {
        const { status, stderr } = await execute(gpuvet, ['run', ...flags]);
        assert.equal(status, 2);
        assert.match(stderr, new RegExp(flags.findLast((flag) => flag.startsWith('--')) ?? ''));
    }
});
