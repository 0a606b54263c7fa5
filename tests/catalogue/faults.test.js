/** Each planted fault is caught by the check that faults.js names for it. */
import assert from 'node:assert/strict';
import os from 'node:os';
import { describe, test } from 'node:test';
import { withoutPocl7 } from '../scenarios/support/programs.js';
import { plantedFaults, runUnder, runWithout } from './faults.js';

const MOST_RACES = 100;

// Nearly all the time goes to PoCL's compiler, which uses one core.
describe('planted faults', { concurrency: Math.min(os.availableParallelism(), 4) }, () => {
    for (const fault of plantedFaults) {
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
