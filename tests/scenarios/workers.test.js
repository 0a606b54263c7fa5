/** Whatever becomes of a worker is a result that names the check and the phase, and the run goes on. */
import assert from 'node:assert/strict';
import test from 'node:test';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, faultLayer, poclEnvironment } from './support/programs.js';
import { assertVerdict, runChecks } from './support/runs.js';

const BOTH = [OTHER_CHEAP_CHECK, CHEAP_CHECK];
const SHORT = ['--timeout', '5s'];
/** Two checks of one family, which share a program. The first has `local_vote` in its text. */
const SHARING = ['collective.local_vote', 'collective.local_scan'];

// With their kernels in the driver's cache, healthy checks are far inside the short timeout.
test.before(() => runChecks(poclEnvironment(), BOTH));

/** @type {[fault: string, outcome: string, signature: string, message: RegExp][]} */
const fates = [
    ['hang', 'timeout', 'timeout:launch', /limit of 5s in the launch phase of arithmetic.printf_64/],
    ['crash', 'crash', 'crash:launch', /SIGSEGV in the launch phase of arithmetic.printf_64: driver: about to crash/],
    ['exit', 'crash', 'crash:launch', /exited with status 0/],
    ['garble', 'crash', 'crash:launch', /garbled output/],
    ['flood', 'crash', 'crash:launch', /garbled output/],
    ['refused_launch', 'error', 'error:clEnqueueNDRangeKernel:-5', /CL_OUT_OF_RESOURCES/],
    ['crash_building', 'crash', 'crash:build', /in the build phase/],
    ['hang_building', 'timeout', 'timeout:build', /in the build phase/],
    ['syntax_error', 'error', 'error:clBuildProgram:-11', /CL_BUILD_PROGRAM_FAILURE.*planted/],
];

for (const [fault, outcome, signature, message] of fates) {
    test(`${fault} gives ${signature}, and the next check passes`, async () => {
        const { env } = faultLayer({ faults: [{ name: fault, only: 'print_products' }] });
        const report = await runChecks(env, BOTH, ...(outcome === 'timeout' ? SHORT : []));
        assertVerdict(report.result(OTHER_CHEAP_CHECK), outcome, signature, message);
        assertVerdict(report.result(CHEAP_CHECK), 'pass', null);
        assert.equal(report.runs[0].outcome, outcome);
        assert.equal(report.status, 1);
    });
}

test('a crash while reading back names that phase', async () => {
    const report = await runChecks(faultLayer({ faults: [{ name: 'crash_reading', once: true }] }).env, BOTH);
    assertVerdict(report.result(OTHER_CHEAP_CHECK), 'crash', 'crash:read');
    assertVerdict(report.result(CHEAP_CHECK), 'pass', null);
});

test('a driver that prints on both streams disturbs nothing', async () => {
    const layer = faultLayer({ faults: ['chatter'] });
    const report = await runChecks(layer.env, BOTH);
    assert.ok(layer.notes().includes('chatter'));
    assert.deepEqual([report.status, report.runs[0].counts.pass, report.stderr], [0, 2, '']);
});

test('a wrong answer before a crash in the same check is kept', async () => {
    const faults = [
        { name: 'flipped_bit', once: true },
        { name: 'crash', only: 'local_vote_u1' },
    ];
    const result = (await runChecks(faultLayer({ faults }).env, [SHARING[0]])).result(SHARING[0]);
    assert.equal(result.outcome, 'fail');
    assert.deepEqual(
        result.evidence.faults.map((/** @type {any} */ fault) => [fault.variant, fault.outcome]),
        [
            ['any-7', 'fail'],
            ['all-7', 'crash'],
        ],
    );
});

for (const type of /** @type {const} */ (['cpu', 'gpu'])) {
    for (const [fault, outcome] of [
        ['syntax_error', 'error'],
        ['crash_building', 'crash'],
    ]) {
        test(`on a ${type}, ${fault} in a shared program is blamed on the check that causes it alone`, async () => {
            const { env } = faultLayer({ devices: [{ type }], faults: [{ name: fault, only: 'void local_scan' }] });
            const report = await runChecks(env, [...SHARING, CHEAP_CHECK]);
            assert.deepEqual(
                report.results.map((result) => result.outcome),
                ['pass', outcome, 'pass'],
            );
        });
    }
}

test('a crash in a shared build that does not come again is still reported', async () => {
    const report = await runChecks(faultLayer({ faults: [{ name: 'crash_building', once: true }] }).env, SHARING);
    assertVerdict(report.result(SHARING[0]), 'crash', 'crash:build', /none did this again alone/);
    assertVerdict(report.result(SHARING[1]), 'pass', null);
});

for (const [fault, outcome, signature] of [
    ['crash_opening', 'crash', 'crash:open'],
    ['hang_opening', 'timeout', 'timeout:open'],
    ['refused_opening', 'error', 'error:clCreateContext:-5'],
]) {
    test(`${fault} gives ${signature} twice, and then the device is left alone`, async () => {
        const timeout = outcome === 'timeout' ? ['--timeout', '1s'] : [];
        const report = await runChecks(faultLayer({ faults: [fault] }).env, [...SHARING, CHEAP_CHECK], ...timeout);
        for (const check of SHARING) assertVerdict(report.result(check), outcome, signature);
        assertVerdict(report.result(CHEAP_CHECK), 'skip', null, /could not be opened/);
    });
}

for (const fault of ['out_of_memory', 'held_elsewhere']) {
    test(`${fault} is busy: no fault, and nothing tested`, async () => {
        const report = await runChecks(faultLayer({ faults: [fault] }).env, BOTH);
        assert.deepEqual([report.runs[0].outcome, report.runs[0].counts.busy, report.status], ['busy', 2, 3]);
    });
}
