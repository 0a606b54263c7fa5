/** Each planted fault is caught by the check that faults.js names for it. */
import assert from 'node:assert/strict';
import os from 'node:os';
import { describe, test } from 'node:test';
import { withoutPocl7 } from '../scenarios/support/programs.js';
import { plantedFaults, runUnder, runWithout } from './faults.js';

/** Oclgrind gets these right, and PoCL would compile for seconds under each of their faults. */
const FOR_OCLGRIND = [
    'arithmetic.arguments',
    'arithmetic.carry_64',
    'arithmetic.geometry',
    'arithmetic.half_storage',
    'arithmetic.math_everyday',
    'collective.atomic_float',
    'collective.atomic_global',
    'collective.atomic_local',
    'indexing.ids',
    'memory.async_copy',
    'memory.vector_access',
];
/** Oclgrind gets some variants of these faults' checks wrong, but not those that they strike. */
const FOR_OCLGRIND_IN_PART = [
    'abs_saturates',
    'add_sat_short_of_minimum',
    'clz_of_zero',
    'convert_rounds_twice',
    'convert_sat_wraps',
    'convert_short_sat_wraps',
    'double_sqrt_in_float',
    'fma_unfused',
    'hadd_overflows',
    'mad24_unsigned',
    'mul_hi_loses_carry',
    'rint_ties_away',
    'rotate_count_not_wrapped',
    'round_adds_half',
    'sqrt_inexact',
];

/**
 * @param {import('../scenarios/support/runs.js').Result} result
 * @returns {string[]}
 */
function wrongVariants(result) {
    return (result.evidence.faults ?? []).map((/** @type {{variant: string}} */ fault) => fault.variant);
}

// Nearly all the time goes to PoCL's compiler, which uses one core.
describe('planted faults', { concurrency: Math.min(os.availableParallelism(), 4) }, () => {
    for (const planted of plantedFaults) {
        const inPart = FOR_OCLGRIND_IN_PART.includes(planted.name);
        const fault = { ...planted, onOclgrind: inPart || (FOR_OCLGRIND.includes(planted.check) && !planted.races) };
        const { name, check, needsPocl7, seed, profile } = fault;
        test(`${check} catches ${name}`, { skip: needsPocl7 && withoutPocl7 }, async () => {
            // drivers.test.js shows that PoCL passes all of quick with nothing planted.
            const healthy = (fault.onOclgrind || profile || fault.variant) && (await runWithout(fault, [check])).result(check);
            assert.ok(!healthy || inPart || healthy.outcome === 'pass' || healthy.known, `with nothing planted: ${healthy?.message}`);
            const flags = [...(seed === undefined ? [] : ['--seed', `${seed}`]), '--profile', profile ?? 'quick'];
            const { report, fired } = await runUnder(fault, [check], flags);
            const { outcome, known, message } = report.result(check);
            assert.ok(fired, 'the fault never fired');
            assert.equal(outcome, 'fail', `${outcome}: ${message}`);
            assert.equal(known, null);
            const isNew = (/** @type {string} */ variant) => !wrongVariants(healthy).includes(variant);
            assert.ok(!inPart || wrongVariants(report.result(check)).some(isNew), 'no variant is wrong that was right with nothing planted');
        });
    }
});
