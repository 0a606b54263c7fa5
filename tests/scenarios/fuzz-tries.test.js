/** What else goes wrong while a generated kernel's fault is tried again neither excuses the card nor accuses it. */
import assert from 'node:assert/strict';
import test from 'node:test';
import { card } from './support/daemon.js';
import { fuzz } from './support/fuzzing.js';

const WRONG = { name: 'store_before_start', only: 'generated' };
const WRONG_ONCE = { ...WRONG, once: true };
const REFUSED = { name: 'refused_launch', only: 'generated' };
const KILLED = { name: 'killed', only: 'generated', once: true };

/**
 * @param {import('./support/programs.js').Fault[]} faults each of which must strike
 * @param {number} limit
 * @param {...string} flags
 * @returns {Promise<string>} the verdicts, each as its variant without a seed and its outcome
 */
async function verdicts(faults, limit, ...flags) {
    const run = await fuzz({ devices: [card(1)], faults }, '--limit', `${limit}`, ...flags);
    assert.deepEqual(faults.filter(({ name }) => !run.notes.includes(name)), []);
    return run.faults.map((fault) => `${fault.variant.replace(/^once-.*/, 'once')} ${fault.outcome}`).join();
}

test('a kernel that fails after state is poisoned is a finding, even if it first failed in another way', async () => {
    assert.match(await verdicts([{ ...REFUSED, once: true }, { name: WRONG.name, afterHere: 2 }], 1), /^wrong-\S+ fail$/);
    assert.match(await verdicts([WRONG_ONCE, { name: REFUSED.name, afterHere: 2 }], 1), /^error-\S+ error$/);
});

test('a poisoning kernel that crashes by itself does not repeat the crash of a kernel', async () => {
    const faults = [{ name: 'crash', only: 'litter' }, { name: 'crash', only: 'generated', once: true }];
    assert.equal(await verdicts(faults, 1), 'once crash');
});

test('a poisoning kernel that cannot be built takes no tries from the other settings', async () => {
    const { faults: [fault] } = await fuzz({ faults: [WRONG_ONCE, { name: 'crash_building', only: 'litter' }] }, '--limit', '1');
    assert.match(fault.message, /showed again in 0 of 8 tries/);
});

test('a fault of the host in one try does not take the place of a wrong answer', async () => {
    assert.equal(await verdicts([WRONG_ONCE, { name: 'crash_building', after: 1, once: true }], 1), 'once fail');
    assert.equal(await verdicts([WRONG_ONCE, { name: 'hang_building', after: 1, once: true }], 1, '--timeout', '2s'), 'once fail');
    assert.equal(await verdicts([WRONG_ONCE, { ...KILLED, after: 1 }], 1), 'once fail');
});

test('two faults of the host are not put down to the card', async () => {
    assert.equal(await verdicts([{ name: 'crash_building', once: true }, KILLED], 1), 'unconfirmed skip');
});

test('a wrong answer that the host has cost its tries is not put down to the card', async () => {
    assert.equal(await verdicts([{ ...WRONG_ONCE, after: 16 }, { ...KILLED, after: 17 }], 17), 'unconfirmed skip');
    assert.equal(await verdicts([WRONG_ONCE, { name: 'crash_building', after: 1 }], 1), 'unconfirmed skip');
});

test('a kernel that is wrong in every try that it gets is not put down to the card', async () => {
    for (const [name, after] of Object.entries({ held_elsewhere: 2, killed_building: 2, killed_opening: 1 }))
        assert.equal(await verdicts([WRONG, { name, after }], 1), 'unconfirmed skip', name);
});

test('a card that gives a wrong answer and then does not open is not excused', async () => {
    const faults = [{ ...WRONG_ONCE, after: 16 }, { ...KILLED, after: 17 }, { name: 'crash_opening', after: 1 }];
    assert.equal(await verdicts(faults, 17), 'once fail');
});

test('a poisoning kernel that hangs the GPU by itself ends the run', async () => {
    const poisoning = [{ ...REFUSED, only: 'litter', once: true }, { name: 'hang', only: 'litter', after: 1 }];
    const plan = { devices: [card(1)], faults: [WRONG_ONCE, ...poisoning] };
    const { faults: [fault], notes } = await fuzz(plan, '--limit', '1', '--timeout', '1s');
    assert.deepEqual(notes.slice(notes.indexOf('hang')), ['hang']);
    assert.match(fault.message, /the run ends here/);
});

test('processes that meet faults at the same time do not each get all the tries that were earned', async () => {
    const plan = { devices: [{ ...card(1), memory: 2 ** 33 }], faults: [{ ...WRONG, afterHere: 32, every: 5 }] };
    const { faults } = await fuzz(plan, '--limit', '200', '--jobs', '4');
    // Two more strikes take ten tries, which 80 right kernels earn.
    const excused = faults.find((fault) => fault.variant === 'wrong-after-others')?.evidence.count ?? 0;
    assert.ok(excused <= 2 && faults.some((fault) => fault.variant.startsWith('once-')), `${excused} of the faults were excused`);
});

test('an error at the first try in the same process is a repeat', async () => {
    assert.equal(await verdicts([{ ...WRONG_ONCE, after: 16 }, { ...REFUSED, after: 17, once: true }], 17), 'error-after-others error');
});

test('one timeout of a build and one of a launch on a CPU do not turn a wrong answer into a hang', async () => {
    const faults = [WRONG_ONCE, { name: 'hang_building', after: 1, once: true }, { name: 'hang', only: 'generated', after: 1, once: true }];
    const run = await fuzz({ devices: [{ ...card(1), type: 'cpu' }], faults }, '--limit', '1', '--timeout', '1s');
    assert.deepEqual([run.notes.includes('hang'), run.faults.map((fault) => [fault.variant.split('-')[0], fault.outcome])], [true, [['once', 'fail']]]);
});

test('a crash of the compiler just before does not cost a wrong answer its tries', async () => {
    const faults = [{ name: 'crash_building', after: 5, once: true }, { ...WRONG, after: 64, afterHere: 8, every: 3 }];
    assert.equal(await verdicts(faults, 64), 'unconfirmed skip,wrong-after-others fail');
});
