/** Each planted fault is caught by the check that faults.js names for it. */
import assert from 'node:assert/strict';
import os from 'node:os';
import { describe, test } from 'node:test';
import { withoutPocl7 } from '../scenarios/support/programs.js';
import { plantedFaults, runUnder, runWithout } from './faults.js';

const MOST_RACES = 100;
/** Oclgrind gets these right, and PoCL would compile for seconds under each of their faults. */
const FOR_OCLGRIND = [
    'arithmetic.geometry',
    'arithmetic.half_storage',
    'arithmetic.math_everyday',
    'collective.atomic_local',
    'memory.async_copy',
    'memory.vector_access',
];

// Nearly all the time goes to PoCL's compiler, which uses one core.
describe('planted faults', { concurrency: Math.min(os.availableParallelism(), 4) }, () => {
    for (const planted of plantedFaults) {
        const fault = { ...planted, onOclgrind: FOR_OCLGRIND.includes(planted.check) };
        const { name, check, needsPocl7, seed, profile, races } = fault;
        test(`${check} catches ${name}`, { skip: needsPocl7 && withoutPocl7 }, async () => {
            const healthy = (await runWithout(fault, [check])).result(check);
            assert.ok(healthy.outcome === 'pass' || healthy.known, `with nothing planted: ${healthy.message}`);
            const flags = [...(seed === undefined ? [] : ['--seed', `${seed}`]), '--profile', profile ?? 'quick'];
            let { report, fired } = await runUnder(fault, [check], flags);
            for (let tries = 1; races && report.status === 0 && tries < MOST_RACES; tries++)
                ({ report, fired } = await runUnder(fault, [check], flags));
            const { outcome, known, message } = report.result(check);
            assert.ok(fired, 'the fault never fired');
            assert.equal(outcome, 'fail', `${outcome}: ${message}`);
            assert.equal(known, null);
        });
    }
});
