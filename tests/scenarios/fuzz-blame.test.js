/** A generated kernel's fault is put down to the card only when nothing else explains it. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { card } from './support/daemon.js';
import { buildReproducer, fuzz, planted } from './support/fuzzing.js';
import { execute, temporaryFolder } from './support/programs.js';

test('a fault that needs the launches before it is stored with them, and its reproducer shows it', async () => {
    const folder = temporaryFolder();
    const plan = { faults: [{ name: 'store_before_start', only: 'generated', afterHere: 1 }] };
    const { faults: [fault, ...others] } = await fuzz(plan, '--limit', '3', '--report', folder);
    assert.deepEqual([fault.variant, fault.evidence.needs_earlier_runs, others], ['wrong-unreduced', undefined, []]);
    assert.deepEqual(fault.evidence.case.steps.map((/** @type {any} */ step) => step.kernel), ['generated_0', 'generated_1']);
    const program = await buildReproducer(folder);
    assert.equal((await execute(program, [], planted({}).env)).status, 0);
    assert.equal((await execute(program, [], planted(plan).env)).status, 1);
});

test('a fault that needs what an earlier kernel left behind is reduced with a kernel that leaves garbage', async () => {
    const folder = temporaryFolder();
    const plan = { devices: [{ ...card(1), type: 'cpu' }], faults: [{ name: 'store_before_start', afterHere: 1 }] };
    const { faults: [{ variant, evidence }, ...others] } = await fuzz(plan, '--limit', '2', '--report', folder);
    assert.deepEqual([variant, evidence.repeatable, evidence.reduced, others], ['wrong-plain', true, true, []]);
    assert.deepEqual(evidence.case.steps.map((/** @type {any} */ step) => step.kernel), ['litter', 'litter_registers', 'generated']);
    const program = await buildReproducer(folder);
    const sound = await execute(program, [], { ...planted({}).env, OCLGRIND_DATA_RACES: '1', OCLGRIND_UNIFORM_WRITES: '1' });
    assert.deepEqual([sound.status, sound.stderr], [0, '']);
    assert.equal((await execute(program, [], planted(plan).env)).status, 1);
});

test('a fault that repeats only in a process that has run many kernels is not put down to the card', async () => {
    const folder = temporaryFolder();
    const plan = { devices: [card(1)], faults: [{ name: 'store_before_start', only: 'generated', afterHere: 8 }] };
    const { faults: [{ variant, evidence }, ...others] } = await fuzz(plan, '--limit', '9', '--report', folder);
    assert.deepEqual([variant, evidence.repeatable, evidence.needs_earlier_runs, others], ['wrong-after-others', true, true, []]);
    const report = fs.readFileSync(path.join(folder, fs.readdirSync(folder)[0], 'fuzz.generated/report.md'), 'utf8');
    assert.match(report, /repeated only after other kernels' runs/);
});

test('a kernel that is wrong now and then gets more tries, but only where faults have been rare', async () => {
    /**
     * @param {number} afterHere
     * @param {number} every
     */
    const blame = async (afterHere, every) => {
        const plan = { devices: [card(1)], faults: [{ name: 'store_before_start', only: 'generated', afterHere, every }] };
        return (await fuzz(plan, '--limit', `${afterHere + 1}`)).faults.map((fault) => fault.variant).join();
    };
    assert.equal(await blame(8, 2), 'wrong-after-others');
    assert.equal(await blame(48, 3), 'wrong-after-others');
    assert.match(await blame(8, 3), /^once-\w+$/);
});

test('a fault soon after another gets no more tries, however long the card was sound before', async () => {
    const first = { name: 'store_past_end', only: 'generated', after: 63, once: true };
    const second = { name: 'store_before_start', only: 'generated', after: 64, afterHere: 8, every: 3 };
    const { faults } = await fuzz({ devices: [card(1)], faults: [first, second] }, '--limit', '73');
    assert.deepEqual(faults.map((fault) => fault.variant.split('-')[0]), ['once', 'once']);
});

test('a wrong answer and, after right ones, a crash are no repeat', async () => {
    const faults = [{ name: 'store_before_start', only: 'generated', after: 32, once: true }, { name: 'crash', only: 'generated', after: 35, once: true }];
    const { faults: [fault, ...others] } = await fuzz({ devices: [card(1)], faults }, '--limit', '33');
    assert.deepEqual([fault.variant.split('-')[0], fault.outcome, others], ['once', 'crash', []]);
});

test('a kernel that goes wrong in a long-lived process, and then hangs the GPU there, ends the run', async () => {
    const faults = [{ name: 'store_before_start', only: 'generated', afterHere: 8 }, { name: 'hang', only: 'generated', afterHere: 9 }];
    const { faults: [fault, ...others], notes } = await fuzz({ devices: [card(1)], faults }, '--limit', '20', '--timeout', '2s');
    assert.deepEqual([fault.variant, others, notes.filter((note) => note === 'hang').length], ['hang-after-others', [], 1]);
    assert.match(fault.message, /the run ends here/);
});

test('a driver that cannot build the poisoning kernels does not hide a fault of the card', async () => {
    const plan = { faults: [{ name: 'store_before_start', only: 'generated', once: true }, { name: 'crash_building', only: 'litter' }] };
    const { faults: [fault, ...others], notes } = await fuzz(plan, '--limit', '1');
    assert.ok(notes.includes('crash_building'));
    assert.deepEqual([fault.variant.split('-')[0], fault.outcome, others], ['once', 'fail', []]);
});

test('a crash of the compiler that does not repeat is not put down to the card', async () => {
    const { status, faults } = await fuzz({ faults: [{ name: 'crash_building', once: true }] }, '--limit', '2');
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [0, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /SIGSEGV in the build phase.*on the host/);
});

test('a timeout on a CPU that does not repeat is not put down to the card', async () => {
    const plan = { devices: [{ ...card(1), type: 'cpu' }], faults: [{ name: 'hang', only: 'generated', once: true }] };
    const { status, faults } = await fuzz(plan, '--limit', '2', '--timeout', '2s');
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [0, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /past its limit.*host may have been busy/);
});

test('a process that is killed from outside is not put down to the card', async () => {
    const { status, faults } = await fuzz({ devices: [card(1)], faults: [{ name: 'killed', only: 'generated', once: true }] }, '--limit', '2');
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [0, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /SIGKILL.*out of memory/);
});

test('a fault that cannot be tried again, since a job has taken the device, is not put down to the card', async () => {
    const plan = { devices: [card(1)], faults: [{ name: 'store_before_start', only: 'generated' }, { name: 'held_elsewhere', after: 1 }] };
    const { status, faults } = await fuzz(plan, '--limit', '1');
    // Its only kernel proved nothing, so the run counts as untested.
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [3, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /another job has the device/);
});
