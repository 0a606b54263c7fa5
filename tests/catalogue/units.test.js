/** The checks that compare compute units find and name a rare fault on one of them. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { fakeCard } from '../scenarios/support/card.js';
import { execute, faultLayer, gpuvet } from '../scenarios/support/programs.js';
import { assertVerdict, runChecks, withDefects } from '../scenarios/support/runs.js';

/** @typedef {import('../scenarios/support/programs.js').Fault} Fault */

const NUMBERED = { name: 'numbered_units', count: 8 };
/** `quick` gives each unit of a CPU 4,096 results of each kind. */
const RARE = { name: 'rare_on_unit', unit: 5, rarity: 8, bit: 9 };

/**
 * @param {...Fault} faults
 * @returns {import('../scenarios/support/programs.js').Environment} a CPU that has eight compute units
 */
const eightUnits = (...faults) => faultLayer({ devices: [{ computeUnits: 8 }], faults }).env;

/**
 * @param {Fault[]} faults
 * @param {string} check
 * @param {...string} flags
 */
async function resultOf(faults, check, ...flags) {
    return (await runChecks(eightUnits(...faults), [check], '--seed', '1', ...flags)).result(check);
}

describe('compute units', { concurrency: 2 }, () => {
    test('every operation of every check finds a rare fault, and names that unit alone', async () => {
        const report = await runChecks(eightUnits(NUMBERED, RARE), ['unit'], '--seed', '1');
        const tested = report.results.filter(({ outcome }) => outcome !== 'skip');
        for (const result of tested) {
            assertVerdict(result, 'fail', 'wrong_unit', /^unit 5 differed from the other units in /);
            assert.deepEqual(result.units, [5]);
            for (const fault of result.evidence.faults) assert.deepEqual(fault.units, [5]);
            assert.equal(result.evidence.output_hash, undefined);
        }
        assert.deepEqual(Object.fromEntries(tested.map(({ check, evidence }) => [check.slice(5), evidence.wrong_fields.length])), {
            fp32: 6, fp64: 6, special: 5, native: 8, conversions: 7, int32: 11, int64: 8, registers: 1, local_memory: 1, caches: 2, atomics: 5,
        });
    });

    test('a wrong built-in is narrowed down to its operands and bits, and no known defect excuses it', async () => {
        const anything = withDefects('[any]\ndriver = *\nversions = any\ncheck = unit.fp32\nsignature = wrong_unit\nnote = No.\n');
        const result = await resultOf([NUMBERED, { name: 'rare_fma', unit: 2, rarity: 10, bit: 31 }], 'unit.fp32', ...anything);
        assert.deepEqual([result.units, result.known, result.evidence.wrong_fields], [[2], null, ['fma(x, y, z)']]);
        assert.match(result.message, /at least \d of 4096 results; one was wrong in the bits 0x80000000, with x = .*, z = /);

        // The layer picks its victims by their operands, so these must be operands that it picks.
        const { operands } = result.evidence.strikes.find((/** @type {any} */ strike) => strike.operands);
        const [x, y, z] = [...operands.matchAll(/0x\w+/g)].map(([bits]) => BigInt(bits));
        const mix = (/** @type {bigint} */ bits) => BigInt.asUintN(64, (bits ^ (bits >> 32n)) * 0xd6e8feb86659fd93n);
        assert.equal(mix(mix(BigInt.asUintN(64, ((x << 32n) | y) * 0x9e3779b97f4a7c15n + z))) >> 54n, 0n);
    });

    test('a fault names no unit if the driver numbers none, or if the units are split evenly', async () => {
        const unnumbered = await resultOf([{ ...RARE, name: 'rare_fma' }], 'unit.fp32');
        const split = await resultOf([{ ...NUMBERED, count: 2 }, { ...RARE, unit: 1 }], 'unit.int32');
        for (const result of [unnumbered, split]) {
            assertVerdict(result, 'fail', 'unexplained');
            assert.equal(result.evidence.output_hash, undefined);
            assert.equal(result.units, null);
        }
        assert.equal(unnumbered.metrics.units_reached, undefined);
    });

    test('one damaged record fails the check, but names no unit', async () => {
        for (const damage of ['one_flip', 'aliased_addresses']) {
            const { env } = faultLayer({ devices: [{ computeUnits: 1024 }], faults: [{ ...NUMBERED, count: 1024 }, damage] });
            const result = (await runChecks(env, ['unit.int64'], '--profile', 'deep', '--seed', '1')).result('unit.int64');
            assertVerdict(result, 'fail', 'unexplained');
            assert.equal(result.units, null);
        }
    });

    test('three units are enough to name the first, and one alone verifies nothing', async () => {
        /** @param {number} count */
        const resultOn = async (count) => {
            const { env } = faultLayer({ devices: [{ computeUnits: count }], faults: [{ ...NUMBERED, count }, { ...RARE, name: 'rare_fma', unit: 0 }] });
            return (await runChecks(env, ['unit.fp32'], '--seed', '1')).result('unit.fp32');
        };
        assert.deepEqual((await resultOn(3)).units, [0]);
        const alone = await resultOn(1);
        assertVerdict(alone, 'skip', null, /only one compute unit/);
        assert.ok(!alone.metrics.operations?.value);
    });

    test('a hunt gives no share of its time to an instruction that does not build', async () => {
        const { env } = faultLayer({ devices: [{ type: 'gpu', platform: 'AMD Accelerated Parallel Processing', computeUnits: 2 }] });
        const report = await runChecks(env, ['unit.int32', 'matrix'], '--profile', 'hunt', '--duration', '4s');
        assertVerdict(report.result('matrix.fp16'), 'skip', null, /does not build/);
        assert.ok(report.result('unit.int32').wall_ns > 3e9);
    });

    test('a pass counts its operations, and tells of the units that were slow or never reached', async () => {
        const env = eightUnits({ ...NUMBERED, count: 6 }, { name: 'slow_unit', unit: 3 });
        const { outcome, units, metrics, evidence } = (await runChecks(env, ['unit.conversions'])).result('unit.conversions');
        assert.deepEqual([outcome, units, evidence.unreached_units, evidence.slow_units], ['pass', null, [6, 7], [3]]);
        assert.deepEqual([metrics.units.value, metrics.units_reached.value, metrics.operations.value], [8, 6, 8 * 11 * 4096]);
        const { stdout } = await execute(gpuvet, ['run', '--devices', 'all', '--check', 'unit.conversions'], env);
        assert.match(stdout.replace(/\s+/g, ' '), /only 6 of the 8 .* untested; unit 3 took more than twice.* reached 6 of the 8/);
    });

    test('hunt finds a fault that is too rare for quick, and stores the case of the round that met it', async () => {
        const faults = [NUMBERED, { ...RARE, rarity: 20, operation: 2 }];
        assertVerdict(await resultOf(faults, 'unit.int64'), 'pass', null);
        const { units, evidence, metrics } = await resultOf(faults, 'unit.int64', '--profile', 'hunt');
        assert.deepEqual([units, evidence.wrong_fields], [[5], ['mul_hi(x, z)']]);
        assert.ok(metrics.operations.value > 8 * 8 * 2 ** 18, 'the first round met it');
        assert.ok(evidence.case.steps.some((/** @type {any} */ step) => step.kernel === 'heat'));
    });
});

test("soak reports the card's power, temperature and clocks over time", async () => {
    const { env } = fakeCard({ state: { powerW: 297 } });
    const { outcome, metrics, evidence } = (await runChecks(env, [], '--profile', 'soak', '--duration', '3s')).result('throughput.soak');
    assert.deepEqual([outcome, metrics.mean_power.value, metrics.share_of_power_limit.value], ['pass', 297, 99]);
    assert.deepEqual(evidence.timeline[0], { ...evidence.timeline[0], power_w: 297, temperature_c: 41, core_mhz: 1800, memory_mhz: 1200 });
    assert.ok(evidence.timeline.at(-1).seconds >= 2);
});

test('a soak whose inline PTX does not build is a skip, and leaves the card untested', async () => {
    const { env } = faultLayer({ devices: [{ capability: 8 }], faults: [{ name: 'syntax_error', only: 'mma.sync' }] });
    const report = await runChecks(env, [], '--profile', 'soak', '--duration', '1s');
    assertVerdict(report.result('throughput.soak'), 'skip', null, /does not build it/);
    assert.equal(report.status, 3);
});

test('quick holds back a part of the free memory, chosen by the seed, unless the card may be in use', async () => {
    const devices = [{ ownMemory: true, memory: 2 ** 26 }];
    /** @type {(state: object, ...flags: string[]) => Promise<number>} the MiB of all buffers */
    const allocated = async (state, ...flags) => {
        const card = fakeCard({ vendor: 'amd', devices, faults: ['trace_buffers'], state: { usedMib: 15 * 1024, ...state } });
        assertVerdict((await runChecks(card.env, ['memory.random'], ...flags)).result('memory.random'), 'pass', null);
        return card.notes().reduce((sum, note) => sum + Number(/^allocated (\d+)/.exec(note)?.[1] ?? 0), 0) >> 20;
    };
    const sizes = [await allocated({}, '--seed', '1'), await allocated({}, '--seed', '2')];
    assert.ok(sizes[0] !== sizes[1] && sizes.every((size) => size > 16 && size <= 0.9 * 1024), `${sizes}`);
    assert.deepEqual([await allocated({ display: true }, '--seed', '1'), await allocated({}, '--seed', '1', '--force')], [16, 16]);
});
