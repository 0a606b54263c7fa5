/** A GPU that someone else uses is busy and never broken, and each run records what can be read of the card. */
import assert from 'node:assert/strict';
import os from 'node:os';
import test, { describe } from 'node:test';
import { fakeCard } from './support/card.js';
import { eventually } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, execute, gpuvet, poclEnvironment } from './support/programs.js';
import { assertVerdict, runChecks } from './support/runs.js';

/** @typedef {import('./support/card.js').CardState} CardState */

const BOTH = [OTHER_CHEAP_CHECK, CHEAP_CHECK];
const VENDORS = /** @type {const} */ (['nvidia', 'amd']);

/** @param {import('./support/card.js').CardOptions} options */
async function runOn(options) {
    return (await runChecks(fakeCard(options).env, [CHEAP_CHECK])).runs[0];
}

test('a CPU has a kernel version, no sensors and no visible use', async () => {
    const [run] = (await runChecks(poclEnvironment(), [CHEAP_CHECK])).runs;
    assert.deepEqual([run.kernel, run.sensors, run.interrupted], [os.release(), undefined, undefined]);
    assert.deepEqual(run.sharing, { use_visible: false, exclusive: false, display: false });
});

for (const vendor of VENDORS) {
    test(`${vendor}: an idle desktop is tested, and the sensors that can be read are recorded`, async () => {
        const sensors = { eccCorrected: 7, eccUncorrected: 1, powerW: undefined };
        const desktop = { display: true, desktopPrograms: 3, load: 30, usedMib: 900 };
        const run = await runOn({ vendor, state: { ...desktop, ...sensors } });
        assert.deepEqual([run.outcome, run.interrupted], ['pass', undefined]);
        assert.deepEqual(run.sharing, { use_visible: vendor === 'nvidia', exclusive: false, display: true });
        assert.ok(run.limits.features.includes('display'));
        assert.deepEqual(run.sensors, {
            temperature_c: 41,
            power_limit_w: 300,
            load_percent: 30,
            core_mhz: 1800,
            memory_mhz: 1200,
            ecc_corrected: 7,
            ecc_uncorrected: 1,
            pcie_generation: 4,
            pcie_width: 16,
        });
    });
}

test('use is visible only where our own context shows', async () => {
    assert.equal((await runOn({ state: { listEmpty: true } })).sharing.use_visible, true);
    const blind = [
        { listEmpty: true, usedMib: undefined },
        { listRefused: true, display: true },
        { mig: true, processes: 1 },
    ];
    for (const state of blind) {
        const run = await runOn({ state });
        assert.deepEqual([run.outcome, run.sharing.use_visible], ['pass', false], JSON.stringify(state));
    }
});

describe('a run is put off, and no context is opened', { concurrency: true }, () => {
    /** @type {['nvidia' | 'amd', CardState, RegExp][]} */
    const users = [
        ['nvidia', { processes: 1, exclusive: true }, /another process is computing/],
        ['nvidia', { processes: 300 }, /300 other processes/],
        ['nvidia', { load: 97, display: true }, /at 97% load/],
        ['nvidia', { listEmpty: true, usedMib: 500 }, /holds 500 MiB/],
        ['amd', { processes: 2 }, /2 other processes/],
        ['amd', { load: 80 }, /at 80% load/],
    ];
    for (const [vendor, state, reason] of users)
        test(`${vendor}: ${JSON.stringify(state)}`, async () => {
            const card = fakeCard({ vendor, state, faults: ['note_opening'] });
            const { status, stderr, runs } = await runChecks(card.env, BOTH);
            assert.deepEqual([status, runs[0].outcome, runs[0].counts.busy], [3, 'busy', 2]);
            assert.match(runs[0].interrupted, reason);
            assert.match(stderr, /add --force/);
            assert.equal(runs[0].sharing.exclusive, Boolean(state.exclusive));
            assert.equal(runs[0].sensors.temperature_c, 41);
            assert.ok(!card.notes().includes('note_opening'));
        });
});

for (const vendor of VENDORS) {
    test(`${vendor}: a job on one card leaves the other to be tested`, async () => {
        const card = fakeCard({ vendor, devices: [{}, {}], faults: ['note_opening'] });
        card.set({ processes: 1 }, 1);
        const { runs } = await runChecks(card.env, [CHEAP_CHECK]);
        assert.deepEqual(runs.map((run) => run.outcome), ['pass', 'busy']);
        assert.equal(card.notes().filter((note) => note === 'note_opening').length, 1);
    });
}

/** @type {['nvidia' | 'amd', string, CardState][]} */
const arrivals = [
    ['nvidia', 'hang', { processes: 1 }],
    ['nvidia', 'hang_building', { processes: 1 }],
    ['amd', 'hang', { processes: 1 }],
];
for (const [vendor, name, job] of arrivals) {
    test(`${vendor}: a job that arrives during ${name} gets the GPU, and earlier faults are kept`, async () => {
        const faults = [{ name: 'narrow_printf' }, { name, only: 'local_exchange' }];
        const card = fakeCard({ vendor, faults });
        const running = runChecks(card.env, BOTH);
        await eventually(() => card.notes().includes(name));
        card.set(job);
        const report = await running;
        assertVerdict(report.result(CHEAP_CHECK), 'busy', null, /another process/);
        assert.match(report.runs[0].interrupted, /another process/);
        // A GPU's programs are built ahead, so a build may hang before the first check has run.
        if (name === 'hang') assert.equal(report.result(OTHER_CHEAP_CHECK).outcome, 'fail');
    });
}

test('--force tests a busy GPU, and says that it was', async () => {
    const { env } = fakeCard({ state: { processes: 1 } });
    const [run] = (await runChecks(env, [CHEAP_CHECK], '--force')).runs;
    assert.deepEqual([run.outcome, run.contended, run.interrupted], ['pass', true, undefined]);
    assert.match((await execute(gpuvet, ['run', '--check', CHEAP_CHECK], env)).stdout, /Gave way: another process/);
});

test('running out of resources is busy beside another user, and an error alone', async () => {
    for (const fault of ['refused_launch', 'refused_opening']) {
        const card = fakeCard({ faults: [fault] });
        assert.equal((await runChecks(card.env, [CHEAP_CHECK])).runs[0].outcome, 'error');
        card.set({ processes: 1 });
        const report = await runChecks(card.env, [CHEAP_CHECK], '--force');
        assertVerdict(report.result(CHEAP_CHECK), 'busy', null, /CL_OUT_OF_RESOURCES.* while another process/);
    }
});

test('being locked out of a GPU in exclusive mode is busy, even where no one can be seen', async () => {
    const run = await runOn({ faults: ['locked_out'], state: { exclusive: true, listRefused: true } });
    assert.equal(run.outcome, 'busy');
    assert.match(run.interrupted, /exclusive mode/);
});

test('with a display, a launch that is too long and cannot be split is skipped', async () => {
    const { env } = fakeCard({ state: { display: true }, faults: ['steady'] });
    const [result] = (await runChecks(env, ['indexing.linear_index'])).results;
    assertVerdict(result, 'skip', null, /drives a display/);
});

test('the layer holds a rate steady, and slows it by a factor', async () => {
    const card = fakeCard({ faults: ['steady'] });
    const rate = async () => (await runChecks(card.env, ['throughput.fp32'])).results[0].metrics.flop_rate.value;
    const usual = await rate();
    card.change({ faults: ['steady', { name: 'slow', factor: 1.25 }] });
    assert.equal((usual / (await rate())).toFixed(9), '1.250000000');
});
